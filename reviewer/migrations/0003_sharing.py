from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reviewer", "0002_triage"),
    ]

    operations = [
        migrations.AddField(
            model_name="review",
            name="secrets",
            field=models.JSONField(
                blank=True, help_text="What to mask; found when the source is first shown.", null=True
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="sharing",
            field=models.CharField(
                choices=[("private", "Private"), ("link", "Members with the link"), ("team", "The whole team")],
                default="private",
                max_length=10,
            ),
        ),
    ]
