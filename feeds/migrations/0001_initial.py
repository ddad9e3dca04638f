import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Hashtag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("post_id", models.BigIntegerField(db_index=True, verbose_name="post")),
            ],
            options={
                "verbose_name": "hashtag",
                "verbose_name_plural": "hashtags",
                "db_table": "hashtag",
                "constraints": [
                    models.UniqueConstraint(fields=("name", "post_id"), name="tagged_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Image",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "post_id",
                    models.BigIntegerField(
                        db_index=True, editable=False, null=True, verbose_name="post"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        editable=False, max_length=40, unique=True, verbose_name="file name"
                    ),
                ),
                ("width", models.PositiveIntegerField(editable=False, verbose_name="width")),
                ("height", models.PositiveIntegerField(editable=False, verbose_name="height")),
                (
                    "description",
                    models.CharField(blank=True, max_length=1500, verbose_name="alt text"),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
            ],
            options={
                "verbose_name": "image",
                "verbose_name_plural": "images",
                "db_table": "image",
                "indexes": [
                    models.Index(
                        condition=models.Q(("post_id", None)), fields=["owner"], name="image_unused"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Like",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("post_id", models.BigIntegerField(verbose_name="post")),
                (
                    "is_counted",
                    models.BooleanField(
                        db_default=True,
                        default=True,
                        editable=False,
                        help_text="While its account is suspended, it is left out of other posts' counts.",
                        verbose_name="counted",
                    ),
                ),
                (
                    "account",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
            ],
            options={
                "verbose_name": "like",
                "verbose_name_plural": "likes",
                "db_table": "post_like",
                "indexes": [
                    models.Index(fields=["account", "id"], name="like_by_account"),
                    models.Index(fields=["post_id", "id"], name="like_by_post"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("account", "post_id"), name="like_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Marker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "timeline",
                    models.CharField(
                        choices=[
                            ("home", "home"),
                            ("notifications", "notifications"),
                            ("cleared", "notifications cleared"),
                        ],
                        max_length=20,
                        verbose_name="timeline",
                    ),
                ),
                ("last_read_id", models.BigIntegerField(verbose_name="last read")),
                ("version", models.BigIntegerField(default=1, verbose_name="version")),
                (
                    "updated_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="updated"),
                ),
                (
                    "account",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
            ],
            options={
                "verbose_name": "marker",
                "verbose_name_plural": "markers",
                "db_table": "marker",
                "constraints": [
                    models.UniqueConstraint(fields=("account", "timeline"), name="one_marker")
                ],
            },
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("follow", "follow"),
                            ("follow_request", "follow request"),
                            ("mention", "mention or reply"),
                            ("reblog", "repost"),
                            ("favourite", "like"),
                            ("status", "new post"),
                        ],
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                (
                    "post_id",
                    models.BigIntegerField(
                        default=0, help_text="0 if it concerns none.", verbose_name="post"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                (
                    "is_dismissed",
                    models.BooleanField(db_default=False, default=False, verbose_name="dismissed"),
                ),
                (
                    "is_undone",
                    models.BooleanField(db_default=False, default=False, verbose_name="undone"),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="actor",
                    ),
                ),
                (
                    "recipient",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="recipient",
                    ),
                ),
            ],
            options={
                "verbose_name": "notification",
                "verbose_name_plural": "notifications",
                "db_table": "notification",
                "indexes": [
                    models.Index(fields=["recipient", "id"], name="notification_received"),
                    models.Index(fields=["recipient", "kind", "id"], name="notification_by_kind"),
                    models.Index(
                        condition=models.Q(("post_id__gt", 0)),
                        fields=["post_id"],
                        name="notification_post",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("actor", "recipient", "kind", "post_id"), name="notified_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "text",
                    models.TextField(blank=True, db_default="", default="", verbose_name="text"),
                ),
                (
                    "warning",
                    models.TextField(
                        blank=True, db_default="", default="", verbose_name="content warning"
                    ),
                ),
                (
                    "sensitive",
                    models.BooleanField(
                        db_default=False, default=False, verbose_name="hide the images"
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        blank=True, db_default="", default="", max_length=8, verbose_name="language"
                    ),
                ),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("public", "Public"),
                            ("unlisted", "Unlisted"),
                            ("private", "Followers only"),
                            ("mutuals", "Mutuals only"),
                        ],
                        db_default="public",
                        default="public",
                        max_length=10,
                        verbose_name="visibility",
                    ),
                ),
                (
                    "parent_id",
                    models.BigIntegerField(blank=True, null=True, verbose_name="in reply to post"),
                ),
                (
                    "parent_author_id",
                    models.BigIntegerField(
                        editable=False, null=True, verbose_name="in reply to account"
                    ),
                ),
                (
                    "original_id",
                    models.BigIntegerField(blank=True, null=True, verbose_name="repost of post"),
                ),
                ("mentions", models.JSONField(db_default={}, default=dict, editable=False)),
                (
                    "image_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        db_default=[],
                        default=list,
                        editable=False,
                        size=None,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "edited_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="edited"),
                ),
                (
                    "place_in_day",
                    models.PositiveIntegerField(db_default=1, default=1, editable=False),
                ),
                ("request_key", models.UUIDField(editable=False, null=True)),
                (
                    "reply_count",
                    models.PositiveBigIntegerField(
                        db_default=0, default=0, editable=False, verbose_name="replies"
                    ),
                ),
                (
                    "repost_count",
                    models.PositiveBigIntegerField(
                        db_default=0, default=0, editable=False, verbose_name="reposts"
                    ),
                ),
                (
                    "like_count",
                    models.PositiveBigIntegerField(
                        db_default=0, default=0, editable=False, verbose_name="likes"
                    ),
                ),
                (
                    "is_counted",
                    models.BooleanField(
                        db_default=True,
                        default=True,
                        editable=False,
                        help_text="While its account is suspended, it is left out of other posts' counts.",
                        verbose_name="counted",
                    ),
                ),
                (
                    "awaits_push",
                    models.BooleanField(
                        db_default=False,
                        default=False,
                        editable=False,
                        help_text="Until it is in every inbox, readers take it from the pull list.",
                        verbose_name="awaits push",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="author",
                    ),
                ),
            ],
            options={
                "verbose_name": "post",
                "verbose_name_plural": "posts",
                "db_table": "post",
                "indexes": [
                    models.Index(fields=["author", "id"], name="post_by_author"),
                    models.Index(
                        condition=models.Q(("awaits_push", True)),
                        fields=["id"],
                        name="post_pull_list",
                    ),
                    models.Index(
                        condition=models.Q(
                            ("original_id", None),
                            ("visibility", "public"),
                            models.Q(
                                ("parent_author_id", None),
                                ("parent_author_id", models.F("author")),
                                _connector="OR",
                            ),
                        ),
                        fields=["id"],
                        name="post_public",
                    ),
                    models.Index(
                        condition=models.Q(("parent_id", None), _negated=True),
                        fields=["parent_id", "id"],
                        name="replies",
                    ),
                    models.Index(
                        condition=models.Q(("original_id", None), _negated=True),
                        fields=["original_id", "id"],
                        name="reposts",
                    ),
                    models.Index(
                        condition=models.Q(("is_counted", False)),
                        fields=["author", "id"],
                        name="post_uncounted",
                    ),
                    models.Index(
                        condition=models.Q(("request_key", None), _negated=True),
                        fields=["author", "request_key"],
                        name="post_retried",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("original_id", None), _negated=True),
                        fields=("author", "original_id"),
                        name="repost_once",
                        violation_error_message="This account has already reposted that post.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="PostTally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(verbose_name="day")),
                ("entries", models.PositiveIntegerField(verbose_name="entries")),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="author",
                    ),
                ),
            ],
            options={
                "verbose_name": "daily tally",
                "verbose_name_plural": "daily tallies",
                "db_table": "post_tally",
                "constraints": [
                    models.UniqueConstraint(fields=("author", "day"), name="one_tally_a_day")
                ],
            },
        ),
    ]
