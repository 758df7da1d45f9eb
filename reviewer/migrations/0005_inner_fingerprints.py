"""Apart from the columns, since PostgreSQL may refuse to index a table in the transaction that changed its rows."""

from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def keep_matching(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for name in "StoredFinding", "Mark":
        apps.get_model("reviewer", name).objects.update(inner_fingerprint=models.F("fingerprint"))


class Migration(migrations.Migration):
    dependencies = [("reviewer", "0004_progress_and_top_folder")]

    operations = [migrations.RunPython(keep_matching, migrations.RunPython.noop)]
