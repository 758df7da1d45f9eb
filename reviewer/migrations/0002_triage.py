import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reviewer", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="FailedRun",
            fields=[
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="failed_run",
                        serialize=False,
                        to="reviewer.review",
                    ),
                ),
                ("errors", models.JSONField()),
                ("left_out", models.PositiveIntegerField(default=0)),
                (
                    "traced",
                    models.JSONField(
                        blank=True, help_text="For each error, its article, blocks and findings.", null=True
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="storedfinding",
            name="links",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="projects",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.CharField(max_length=128)),
                ("rule", models.CharField(db_index=True, max_length=200)),
                (
                    "kind",
                    models.CharField(choices=[("false", "False alarm"), ("accepted", "Accepted risk")], max_length=10),
                ),
                ("reason", models.TextField()),
                ("expires_on", models.DateField(blank=True, help_text="The last day on which it holds.", null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "was_shared",
                    models.BooleanField(default=False, help_text="Takes the review's place once that is deleted."),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="marks",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        help_text="Its readers may see the mark.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="marks",
                        to="reviewer.review",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="marks", to="reviewer.project"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="review",
            name="project",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="reviews",
                to="reviewer.project",
            ),
        ),
        migrations.AddConstraint(
            model_name="project",
            constraint=models.UniqueConstraint(
                condition=models.Q(("name", ""), _negated=True), fields=("owner", "name"), name="one_project_per_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="mark",
            constraint=models.UniqueConstraint(fields=("project", "fingerprint"), name="one_mark_per_finding"),
        ),
    ]
