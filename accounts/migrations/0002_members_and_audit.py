import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("actor", models.CharField(blank=True, db_index=True, max_length=150)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("article.created", "Created an article"),
                            ("article.changed", "Changed an article"),
                            ("rule.created", "Created a rule"),
                            ("rule.changed", "Changed a rule"),
                            ("rule.enabled", "Enabled a rule"),
                            ("rule.disabled", "Disabled a rule"),
                            ("rule.deleted", "Deleted a rule"),
                            ("member.invited", "Invited someone"),
                            ("member.uninvited", "Withdrew an invitation"),
                            ("member.joined", "Added a member"),
                            ("member.role", "Changed a role"),
                            ("member.deactivated", "Deactivated a member"),
                            ("member.reactivated", "Reactivated a member"),
                            ("member.email", "Changed an e-mail address"),
                            ("member.reset-link", "Made a password link"),
                            ("member.password", "Changed a password"),
                            ("member.sso", "Connected single sign-on"),
                            ("token.created", "Created a token"),
                            ("token.revoked", "Revoked a token"),
                        ],
                        max_length=30,
                    ),
                ),
                ("subject", models.CharField(max_length=300)),
                ("detail", models.CharField(blank=True, max_length=300)),
                ("url", models.CharField(blank=True, max_length=500)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail address")),
                (
                    "role",
                    models.CharField(
                        choices=[("reader", "Reader"), ("editor", "Editor"), ("admin", "Admin")],
                        default="reader",
                        max_length=10,
                        verbose_name="role",
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "invited_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("issuer", models.CharField(max_length=255)),
                ("subject", models.CharField(max_length=255)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identities",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("issuer", "subject"), name="one_member_per_identity")],
            },
        ),
    ]
