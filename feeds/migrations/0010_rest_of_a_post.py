import django.contrib.postgres.fields
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

# From the top down, through deleted replies too. A thread goes by its first post's id.
THREADS = """
    WITH RECURSIVE reply AS NOT MATERIALIZED (
        SELECT id, parent_id FROM post WHERE parent_id IS NOT NULL
        UNION ALL SELECT id, parent_id FROM deleted_reply
    ), placed (id, thread_id) AS (
        SELECT id, parent_id FROM reply
        WHERE NOT EXISTS (SELECT FROM reply AS parent WHERE parent.id = reply.parent_id)
        UNION ALL SELECT below.id, thread_id FROM placed, LATERAL (
            SELECT id FROM reply WHERE parent_id = placed.id OFFSET 0
        ) AS below
    )
    UPDATE post SET thread_id = placed.thread_id FROM placed WHERE post.id = placed.id
"""


class Migration(migrations.Migration):
    dependencies = [
        ("feeds", "0009_reminder_marker"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("starter_id", models.BigIntegerField()),
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                (
                    "member_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None, unique=True
                    ),
                ),
            ],
            options={
                "db_table": "conversation",
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_request", models.BooleanField()),
                ("last_message_id", models.BigIntegerField()),
                ("read_id", models.BigIntegerField(db_default=0)),
                ("cleared_id", models.BigIntegerField(db_default=0)),
            ],
            options={
                "db_table": "membership",
            },
        ),
        migrations.CreateModel(
            name="Poll",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "options",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None, verbose_name="options"
                    ),
                ),
                ("is_multiple", models.BooleanField(verbose_name="multiple choice")),
                (
                    "hides_totals",
                    models.BooleanField(verbose_name="hides its totals until it ends"),
                ),
                ("ends_at", models.DateTimeField(verbose_name="ends")),
                ("is_end_told", models.BooleanField(default=False, verbose_name="its end is told")),
                (
                    "votes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None, verbose_name="votes"
                    ),
                ),
                ("voters", models.BigIntegerField(default=0, verbose_name="voters")),
            ],
            options={
                "verbose_name": "poll",
                "verbose_name_plural": "polls",
                "db_table": "poll",
            },
        ),
        migrations.CreateModel(
            name="PostVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("post_id", models.BigIntegerField(db_index=True, verbose_name="post")),
                ("text", models.TextField(verbose_name="text")),
                ("warning", models.TextField(verbose_name="content warning")),
                ("sensitive", models.BooleanField(verbose_name="hide the images")),
                ("mentions", models.JSONField(editable=False)),
                (
                    "image_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), editable=False, size=None
                    ),
                ),
                (
                    "poll_options",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None, verbose_name="options"
                    ),
                ),
                ("created_at", models.DateTimeField(verbose_name="written")),
            ],
            options={
                "verbose_name": "earlier version",
                "verbose_name_plural": "earlier versions",
                "db_table": "post_version",
            },
        ),
        migrations.CreateModel(
            name="ScheduledPost",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("due_at", models.DateTimeField(verbose_name="due")),
                ("terms", models.JSONField(verbose_name="post")),
                ("request_key", models.UUIDField(editable=False, null=True)),
                ("is_queued", models.BooleanField(default=False, verbose_name="on its way")),
                ("fault", models.TextField(blank=True, verbose_name="why it was not sent")),
            ],
            options={
                "verbose_name": "scheduled post",
                "verbose_name_plural": "scheduled posts",
                "db_table": "scheduled_post",
            },
        ),
        migrations.CreateModel(
            name="ThreadMute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("thread_id", models.BigIntegerField(verbose_name="first post")),
            ],
            options={
                "verbose_name": "muted thread",
                "verbose_name_plural": "muted threads",
                "db_table": "thread_mute",
            },
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("poll_id", models.BigIntegerField(verbose_name="poll")),
                (
                    "choices",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.SmallIntegerField(), size=None
                    ),
                ),
            ],
            options={
                "verbose_name": "vote",
                "verbose_name_plural": "votes",
                "db_table": "vote",
            },
        ),
        migrations.AddField(
            model_name="image",
            name="fault",
            field=models.SmallIntegerField(editable=False, null=True, verbose_name="fault"),
        ),
        migrations.AddField(
            model_name="image",
            name="kind",
            field=models.CharField(
                choices=[
                    ("image", "image"),
                    ("gifv", "animation"),
                    ("video", "video"),
                    ("audio", "audio"),
                ],
                db_default="image",
                default="image",
                max_length=5,
                verbose_name="kind",
            ),
        ),
        migrations.AddField(
            model_name="image",
            name="scheduled_id",
            field=models.BigIntegerField(editable=False, null=True, verbose_name="scheduled post"),
        ),
        migrations.AddField(
            model_name="image",
            name="seconds",
            field=models.FloatField(editable=False, null=True, verbose_name="seconds"),
        ),
        migrations.AddField(
            model_name="image",
            name="size",
            field=models.PositiveBigIntegerField(
                db_default=0, default=0, editable=False, verbose_name="bytes"
            ),
        ),
        migrations.AddField(
            model_name="image",
            name="stored_as",
            field=models.CharField(db_default="", default="", editable=False, max_length=32),
        ),
        migrations.AddField(
            model_name="post",
            name="card",
            field=models.JSONField(editable=False, null=True, verbose_name="link card"),
        ),
        migrations.AddField(
            model_name="post",
            name="is_quote_revoked",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="post",
            name="pinned_at",
            field=models.DateTimeField(editable=False, null=True, verbose_name="pinned"),
        ),
        migrations.AddField(
            model_name="post",
            name="poll_id",
            field=models.BigIntegerField(editable=False, null=True, verbose_name="poll"),
        ),
        migrations.AddField(
            model_name="post",
            name="quote_count",
            field=models.PositiveBigIntegerField(
                db_default=0, default=0, editable=False, verbose_name="quotes"
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="quote_policy",
            field=models.CharField(
                choices=[("public", "Everyone"), ("followers", "Followers"), ("nobody", "Only I")],
                db_default="nobody",
                default="nobody",
                editable=False,
                max_length=10,
                verbose_name="who may quote it",
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="quoted_id",
            field=models.BigIntegerField(editable=False, null=True, verbose_name="quote of post"),
        ),
        migrations.AddField(
            model_name="post",
            name="reply_policy",
            field=models.CharField(
                choices=[
                    ("everyone", "Everyone"),
                    ("followers", "Followers"),
                    ("mutuals", "Mutuals"),
                    ("mentioned", "Only those I mention"),
                ],
                db_default="everyone",
                default="everyone",
                editable=False,
                max_length=10,
                verbose_name="who may reply",
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="thread_id",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="post",
            name="was_muted",
            field=models.BooleanField(db_default=False, default=False, editable=False),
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
                    ("quote", "quote"),
                    ("poll", "ended poll"),
                    ("follow_approved", "approved request"),
                    ("decision", "decision about the account"),
                    ("report_handled", "handled report"),
                    ("report", "new report"),
                    ("appeal", "new appeal"),
                    ("applicant", "new applicant"),
                    ("unsent", "unsent scheduled post"),
                ],
                max_length=20,
                verbose_name="kind",
            ),
        ),
        migrations.AlterField(
            model_name="post",
            name="visibility",
            field=models.CharField(
                choices=[
                    ("public", "Public"),
                    ("unlisted", "Unlisted"),
                    ("private", "Followers only"),
                    ("mutuals", "Mutuals only"),
                    ("direct", "Message"),
                ],
                db_default="public",
                default="public",
                max_length=10,
                verbose_name="visibility",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("visibility", "direct"), _negated=True),
                fields=["author", "id"],
                name="post_in_feeds",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("visibility", "direct")),
                fields=["thread_id", "id"],
                name="messages",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("quoted_id", None), _negated=True),
                fields=["quoted_id", "id"],
                name="quotes",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("quoted_id", None), _negated=True),
                fields=["author"],
                name="quotes_by_author",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("poll_id", None), _negated=True),
                fields=["poll_id"],
                name="post_by_poll",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("pinned_at", None), _negated=True),
                fields=["author"],
                name="pins",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="account",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="account",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="conversation",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="feeds.conversation",
            ),
        ),
        migrations.AddIndex(
            model_name="poll",
            index=models.Index(
                condition=models.Q(("is_end_told", False)), fields=["ends_at"], name="poll_end"
            ),
        ),
        migrations.AddField(
            model_name="scheduledpost",
            name="author",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="author",
            ),
        ),
        migrations.AddField(
            model_name="threadmute",
            name="account",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="account",
            ),
        ),
        migrations.AddField(
            model_name="vote",
            name="account",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="account",
            ),
        ),
        migrations.AddIndex(
            model_name="membership",
            index=models.Index(
                fields=["account", "is_request", "last_message_id"], name="conversations"
            ),
        ),
        migrations.AddIndex(
            model_name="membership",
            index=models.Index(
                condition=models.Q(
                    ("is_request", False), ("read_id__lt", models.F("last_message_id"))
                ),
                fields=["account", "last_message_id"],
                name="unread_conversations",
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(
                fields=("conversation", "account"), name="member_once"
            ),
        ),
        migrations.AddIndex(
            model_name="scheduledpost",
            index=models.Index(fields=["author", "id"], name="scheduled_by_author"),
        ),
        migrations.AddIndex(
            model_name="scheduledpost",
            index=models.Index(
                condition=models.Q(("is_queued", False)), fields=["due_at"], name="scheduled_due"
            ),
        ),
        migrations.AddConstraint(
            model_name="threadmute",
            constraint=models.UniqueConstraint(fields=("account", "thread_id"), name="muted_once"),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(fields=["account", "id"], name="vote_by_account"),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(fields=("poll_id", "account"), name="vote_once"),
        ),
        migrations.RunSQL(THREADS, migrations.RunSQL.noop),
    ]
