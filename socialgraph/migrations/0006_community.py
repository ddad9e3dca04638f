import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import django.utils.translation
from django.conf import settings
from django.db import migrations, models

import core.text.fields


class Migration(migrations.Migration):
    dependencies = [
        ("site", "0005_moved_models"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", core.text.fields.MultilineField(max_length=5000, verbose_name="text")),
                (
                    "ends_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Until then it stands at the top of home.",
                        null=True,
                        verbose_name="ends",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("updated_at", models.DateTimeField(auto_now=True, verbose_name="updated")),
                (
                    "mailed_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="sent by email"),
                ),
            ],
            options={
                "verbose_name": "announcement",
                "verbose_name_plural": "announcements",
                "db_table": "announcement",
            },
        ),
        migrations.CreateModel(
            name="PastLogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("action_time", models.DateTimeField(verbose_name="time")),
                ("username", models.CharField(max_length=30, verbose_name="username")),
                ("subject", models.TextField(verbose_name="subject")),
                ("action", models.TextField(verbose_name="action")),
            ],
            options={
                "verbose_name": "log entry of a deleted account",
                "verbose_name_plural": "log entries of deleted accounts",
                "db_table": "past_log_entry",
            },
        ),
        migrations.AddField(
            model_name="invitation",
            name="email",
            field=models.EmailField(
                db_index=True,
                default="",
                editable=False,
                max_length=254,
                verbose_name="email address",
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="inviter",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="inviter",
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="is_withdrawn",
            field=models.BooleanField(default=False, editable=False, verbose_name="withdrawn"),
        ),
        migrations.AddField(
            model_name="invitation",
            name="joined",
            field=models.PositiveIntegerField(default=0, editable=False, verbose_name="joined"),
        ),
        migrations.AddField(
            model_name="invitation",
            name="mail",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting to be sent"),
                    ("sent", "Sent"),
                    ("refused", "The mail server refused the address"),
                    ("opened", "Opened"),
                ],
                default="",
                editable=False,
                max_length=10,
                verbose_name="email",
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="name",
            field=core.text.fields.LineField(
                default="", editable=False, max_length=50, verbose_name="name"
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="target_deleted_at",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="report",
            name="target_name",
            field=models.CharField(db_default="", default="", max_length=30),
        ),
        migrations.AddField(
            model_name="report",
            name="target_was_staff",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="siteprofile",
            name="access",
            field=models.CharField(
                choices=[("public", "anyone can read what is public"), ("members", "members only")],
                default="public",
                help_text="Opening a site shows visitors all that its members have posted as public.",
                max_length=10,
                verbose_name="access",
            ),
        ),
        migrations.AddField(
            model_name="siteprofile",
            name="members_invite",
            field=models.BooleanField(default=False, verbose_name="members can invite"),
        ),
        migrations.AddField(
            model_name="siteprofile",
            name="newcomers_follow",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(), blank=True, default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="siteprofile",
            name="post_length",
            field=models.PositiveIntegerField(
                default=500,
                help_text="From 500 to 5,000.",
                validators=[
                    django.core.validators.MinValueValidator(500),
                    django.core.validators.MaxValueValidator(5000),
                ],
                verbose_name="characters in a post",
            ),
        ),
        migrations.AlterField(
            model_name="report",
            name="target",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="account",
            ),
        ),
        migrations.AlterField(
            model_name="siteprofile",
            name="sign_up",
            field=models.CharField(
                choices=[
                    ("open", "open to all"),
                    ("invitation", "by invitation"),
                    ("approval", "by approval, or invitation"),
                    ("closed", "closed"),
                ],
                default="open",
                help_text="While it is open to all, anyone can join and read, even on a members-only site.",
                max_length=10,
                verbose_name="sign-up",
            ),
        ),
        migrations.CreateModel(
            name="AnnouncementDismissal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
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
                (
                    "announcement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dismissals",
                        to="site.announcement",
                    ),
                ),
            ],
            options={
                "verbose_name": "dismissed announcement",
                "verbose_name_plural": "dismissed announcements",
                "db_table": "announcement_dismissal",
            },
        ),
        migrations.CreateModel(
            name="ArchiveImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stored_as", models.CharField(default="", editable=False, max_length=32)),
                ("size", models.PositiveBigIntegerField(default=0, verbose_name="bytes")),
                (
                    "created_at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, verbose_name="created"
                    ),
                ),
                ("file_name", models.CharField(max_length=100, verbose_name="file name")),
                (
                    "language",
                    models.CharField(
                        default=django.utils.translation.get_language,
                        max_length=10,
                        verbose_name="language",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("checking", "Reading the archive"),
                            ("refused", "The archive is refused"),
                            ("ready", "Ready to import"),
                            ("running", "Importing"),
                            ("stopped", "The import was stopped"),
                            ("finished", "The import has finished"),
                        ],
                        default="checking",
                        max_length=10,
                        verbose_name="state",
                    ),
                ),
                ("refusal", models.TextField(blank=True, verbose_name="detail")),
                ("takes_profile", models.BooleanField(default=False, editable=False)),
                ("trusts_names", models.BooleanField(default=False, editable=False)),
                ("last_post_id", models.BigIntegerField(default=0, editable=False)),
                (
                    "account",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
            ],
            options={
                "verbose_name": "imported archive",
                "verbose_name_plural": "imported archives",
                "db_table": "archive_import",
            },
        ),
        migrations.CreateModel(
            name="ArchiveItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=30)),
                ("rank", models.PositiveSmallIntegerField()),
                ("at", models.DateTimeField()),
                ("entry", models.TextField()),
                ("source_id", models.TextField(default="")),
                ("images", models.PositiveSmallIntegerField(default=0)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "Waiting"),
                            ("done", "Done"),
                            ("unchanged", "Already so"),
                            ("skipped", "Left out"),
                        ],
                        max_length=10,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                ("post_id", models.BigIntegerField(null=True)),
                (
                    "upload",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="site.archiveimport",
                    ),
                ),
            ],
            options={
                "verbose_name": "entry of an archive",
                "verbose_name_plural": "entries of archives",
                "db_table": "archive_item",
            },
        ),
        migrations.CreateModel(
            name="Decision",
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
                            ("warning", "Warning"),
                            ("removal", "Posts removed"),
                            ("suspension", "Account suspended"),
                            ("clearing", "Account suspended, and all its posts deleted"),
                            ("restoring", "Account restored"),
                        ],
                        max_length=10,
                        verbose_name="decision",
                    ),
                ),
                (
                    "rules",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None, verbose_name="rules"
                    ),
                ),
                (
                    "reason",
                    core.text.fields.MultilineField(
                        blank=True, max_length=1000, verbose_name="reason"
                    ),
                ),
                (
                    "post_texts",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "post_times",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.DateTimeField(), default=list, size=None
                    ),
                ),
                ("held_posts", models.JSONField(editable=False, null=True)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                (
                    "appeal",
                    core.text.fields.MultilineField(
                        blank=True, max_length=2000, verbose_name="appeal"
                    ),
                ),
                ("appealed_at", models.DateTimeField(null=True, verbose_name="appealed")),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[("undone", "Taken back"), ("upheld", "It stands")],
                        max_length=10,
                        verbose_name="outcome",
                    ),
                ),
                (
                    "answer",
                    core.text.fields.MultilineField(
                        blank=True, max_length=1000, verbose_name="answer"
                    ),
                ),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
                (
                    "moderator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="moderator",
                    ),
                ),
            ],
            options={
                "verbose_name": "decision or appeal",
                "verbose_name_plural": "decisions and appeals",
                "db_table": "decision",
            },
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stored_as", models.CharField(default="", editable=False, max_length=32)),
                ("size", models.PositiveBigIntegerField(default=0, verbose_name="bytes")),
                (
                    "created_at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, verbose_name="created"
                    ),
                ),
                ("finished_at", models.DateTimeField(null=True, verbose_name="finished")),
                (
                    "account",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
            ],
            options={
                "verbose_name": "exported archive",
                "verbose_name_plural": "exported archives",
                "db_table": "archive_export",
            },
        ),
        migrations.CreateModel(
            name="Roster",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rows", models.JSONField(editable=False)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
            ],
            options={
                "verbose_name": "roster",
                "verbose_name_plural": "rosters",
                "db_table": "roster",
            },
        ),
        migrations.CreateModel(
            name="StarterPack",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", core.text.fields.LineField(max_length=60, verbose_name="title")),
                (
                    "description",
                    core.text.fields.MultilineField(
                        blank=True, max_length=300, verbose_name="description"
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
            ],
            options={
                "verbose_name": "starter pack",
                "verbose_name_plural": "starter packs",
                "db_table": "starter_pack",
            },
        ),
        migrations.CreateModel(
            name="PackMember",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("has_left", models.BooleanField(default=False, verbose_name="has left")),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
                (
                    "pack",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="site.starterpack",
                    ),
                ),
            ],
            options={
                "verbose_name": "member of a starter pack",
                "verbose_name_plural": "members of starter packs",
                "db_table": "pack_member",
            },
        ),
        migrations.AddField(
            model_name="invitation",
            name="pack",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                to="site.starterpack",
            ),
        ),
        migrations.AddIndex(
            model_name="invitation",
            index=models.Index(fields=["inviter", "id"], name="invitation_by_inviter"),
        ),
        migrations.AddConstraint(
            model_name="announcementdismissal",
            constraint=models.UniqueConstraint(
                fields=("account", "announcement"), name="announced_once"
            ),
        ),
        migrations.AddIndex(
            model_name="archiveitem",
            index=models.Index(
                fields=["upload", "outcome", "rank", "at", "id"], name="item_waiting"
            ),
        ),
        migrations.AddIndex(
            model_name="archiveitem",
            index=models.Index(fields=["upload", "source_id"], name="item_by_source"),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("appealed_at__isnull", False), ("outcome", "")),
                fields=["id"],
                name="decision_appealed",
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("held_posts__isnull", False)),
                fields=["created_at"],
                name="decision_holds",
            ),
        ),
        migrations.AddConstraint(
            model_name="packmember",
            constraint=models.UniqueConstraint(fields=("pack", "account"), name="packed_once"),
        ),
    ]
