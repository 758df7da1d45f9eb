"""The marks that exist were made for one member's project, and stay there."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reviewer", "0005_inner_fingerprints")]

    operations = [
        migrations.AddField(
            model_name="mark",
            name="by_editor",
            field=models.BooleanField(default=False, help_text="An editor made it, and no reader has moved it since."),
        ),
    ]
