from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0009_reminders"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="message_policy",
            field=models.CharField(
                choices=[
                    ("everyone", "Everyone"),
                    ("followed", "People I follow"),
                    ("mutuals", "Mutuals"),
                ],
                db_default="followed",
                default="followed",
                help_text="And the staff's. Those of anyone else wait silently, as requests.",
                max_length=10,
                verbose_name="whose messages reach me",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="quote_policy",
            field=models.CharField(
                choices=[("public", "Everyone"), ("followers", "Followers"), ("nobody", "Only I")],
                db_default="public",
                default="public",
                max_length=10,
                verbose_name="who can quote my posts, unless I choose",
            ),
        ),
        migrations.AlterField(
            model_name="user",
            name="wants_reminders",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="A mention, a message or a follow request, after ten minutes.",
                verbose_name="email me what stays unread",
            ),
        ),
    ]
