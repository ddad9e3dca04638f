from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("feeds", "0012_topics"),
    ]

    operations = [
        migrations.AlterField(
            model_name="notification",
            name="kind",
            field=models.CharField(
                choices=[
                    ("follow", "follow"),
                    ("follow_request", "follow request"),
                    ("mention", "mention or reply"),
                    ("reblog", "repost"),
                    ("favourite", "like"),
                    ("status", "new post"),
                    ("quote", "quote"),
                    ("poll", "ended poll"),
                    ("follow_approved", "approved request"),
                    ("decision", "decision about the account"),
                    ("report_handled", "handled report"),
                    ("report", "new report"),
                    ("appeal", "new appeal"),
                    ("applicant", "new applicant"),
                    ("unsent", "unsent scheduled post"),
                    ("join_request", "request to join a group"),
                ],
                max_length=20,
                verbose_name="kind",
            ),
        ),
    ]
