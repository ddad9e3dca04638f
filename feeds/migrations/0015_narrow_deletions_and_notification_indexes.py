from django.conf import settings
from django.db import migrations, models
from django.utils import timezone

KEEP_DELETIONS = """
    INSERT INTO narrow_deletion (author_id, visibility, deleted_at)
    SELECT author_id, CASE WHEN was_for_topics THEN 'topics' ELSE 'mutuals' END, deleted_at
    FROM mutuals_deletion
"""
UPDATE_JOBS = """
    UPDATE outbox SET handler = 'feeds.delete_reactions'
    WHERE handler = 'feeds.delete_reactions_later';
    UPDATE outbox SET progress = NULL WHERE handler IN ('feeds.silence_actor', 'site.expire');
"""


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0008_clips_and_cards"),
        ("feeds", "0014_bounds"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="NarrowDeletion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=models.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="author",
                    ),
                ),
                ("visibility", models.CharField(max_length=10, verbose_name="visibility")),
                ("deleted_at", models.DateTimeField(default=timezone.now, verbose_name="deleted")),
            ],
            options={
                "verbose_name": "deletion of a post for mutuals or topics",
                "verbose_name_plural": "deletions of posts for mutuals or topics",
                "db_table": "narrow_deletion",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("author", "visibility"), name="last_narrow_deletion"
                    )
                ],
            },
        ),
        migrations.RunSQL(KEEP_DELETIONS, migrations.RunSQL.noop),
        migrations.DeleteModel("MutualsDeletion"),
        migrations.RemoveIndex("notification", "notification_group"),
        migrations.AddIndex(
            "notification",
            models.Index(
                fields=[
                    "recipient",
                    "kind",
                    "post_id",
                    "is_dismissed",
                    "is_undone",
                    "is_silenced",
                    "created_at",
                ],
                name="notification_group",
            ),
        ),
        migrations.AddIndex(
            "notification",
            models.Index(
                fields=["actor", "recipient", "is_silenced", "id"], name="notification_of_pair"
            ),
        ),
        migrations.RunSQL(UPDATE_JOBS, migrations.RunSQL.noop),
    ]
