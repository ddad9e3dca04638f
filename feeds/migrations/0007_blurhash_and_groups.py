from django.conf import settings
from django.db import migrations, models

QUEUE_BLURHASHES = """
    INSERT INTO outbox
        (account_id, queue, handler, payload, created_at, run_at, failures, last_error)
    SELECT 0, 'default', 'feeds.add_blurhashes', '{}', now(), now(), 0, ''
    WHERE EXISTS (SELECT FROM image)
"""


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0006_job_progress"),
        ("feeds", "0006_tally_of_posts"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="image",
            name="blurhash",
            field=models.CharField(db_default="", default="", editable=False, max_length=40),
        ),
        migrations.RunSQL(QUEUE_BLURHASHES, migrations.RunSQL.noop),
        migrations.AddField(
            model_name="notification",
            name="outcome",
            field=models.CharField(
                blank=True,
                choices=[("approved", "Approved"), ("rejected", "Rejected")],
                db_default="",
                default="",
                max_length=10,
                verbose_name="answer",
            ),
        ),
        migrations.AlterField(
            model_name="marker",
            name="timeline",
            field=models.CharField(
                choices=[
                    ("home", "home"),
                    ("place", "last on screen in home"),
                    ("notifications", "notifications"),
                    ("cleared", "notifications cleared"),
                    ("digest", "notifications mailed"),
                ],
                max_length=20,
                verbose_name="timeline",
            ),
        ),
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
                    ("follow_approved", "approved request"),
                ],
                max_length=20,
                verbose_name="kind",
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                fields=["recipient", "kind", "post_id", "created_at"], name="notification_group"
            ),
        ),
    ]
