from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviewer", "0003_sharing")]

    operations = [
        migrations.AddField(
            model_name="review",
            name="top_folder",
            field=models.TextField(
                blank=True, help_text="The one folder that was uploaded, or that the archive holds."
            ),
        ),
        migrations.AddField(model_name="review", name="root_count", field=models.PositiveIntegerField(default=0)),
        migrations.AddField(model_name="review", name="roots_done", field=models.PositiveIntegerField(default=0)),
        migrations.AddField(
            model_name="storedfinding",
            name="inner_fingerprint",
            field=models.CharField(default="", help_text="As if the review had no top folder.", max_length=128),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="mark",
            name="inner_fingerprint",
            field=models.CharField(db_index=True, default="", max_length=128),
            preserve_default=False,
        ),
        migrations.AlterField(
            model_name="mark", name="fingerprint", field=models.CharField(db_index=True, max_length=128)
        ),
    ]
