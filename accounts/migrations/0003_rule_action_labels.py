from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_members_and_audit"),
    ]

    operations = [
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("article.created", "Created an article"),
                    ("article.changed", "Changed an article"),
                    ("rule.created", "Created a rule"),
                    ("rule.changed", "Changed a rule"),
                    ("rule.enabled", "Published a rule"),
                    ("rule.disabled", "Retired a rule"),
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
    ]
