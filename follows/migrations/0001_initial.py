import django.core.validators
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
            name="FollowList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=100, verbose_name="title")),
                (
                    "replies_policy",
                    models.CharField(
                        choices=[
                            ("followed", "to anyone I follow"),
                            ("list", "to members of the list"),
                            ("none", "none"),
                        ],
                        default="list",
                        max_length=10,
                        verbose_name="replies shown",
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
                "verbose_name": "list",
                "verbose_name_plural": "lists",
                "db_table": "follow_list",
            },
        ),
        migrations.CreateModel(
            name="FollowTally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(verbose_name="day")),
                ("follows", models.PositiveIntegerField(verbose_name="follows begun")),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
            ],
            options={
                "verbose_name": "daily tally",
                "verbose_name_plural": "daily tallies",
                "db_table": "follow_tally",
            },
        ),
        migrations.CreateModel(
            name="Block",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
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
                (
                    "target",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="target",
                    ),
                ),
            ],
            options={
                "verbose_name": "block",
                "verbose_name_plural": "blocks",
                "db_table": "block",
                "indexes": [
                    models.Index(fields=["account", "id"], name="block_by_account"),
                    models.Index(fields=["target", "id"], name="block_by_target"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("account", "target"), name="block_once"),
                    models.CheckConstraint(
                        condition=models.Q(("account", models.F("target")), _negated=True),
                        name="block_not_self",
                        violation_error_message="An account cannot block itself.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="DormantFollow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "shows_reposts",
                    models.BooleanField(
                        db_default=True, default=True, verbose_name="shows reposts"
                    ),
                ),
                (
                    "notifies",
                    models.BooleanField(
                        db_default=False, default=False, verbose_name="notifies of posts"
                    ),
                ),
                (
                    "daily_cap",
                    models.PositiveSmallIntegerField(
                        db_default=0,
                        default=0,
                        help_text="How many of each day's posts reach the follower's home. 0 means all.",
                        validators=[django.core.validators.MaxValueValidator(1000)],
                        verbose_name="daily cap",
                    ),
                ),
                (
                    "followee",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="followee",
                    ),
                ),
                (
                    "follower",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="follower",
                    ),
                ),
            ],
            options={
                "verbose_name": "dormant follow",
                "verbose_name_plural": "dormant follows",
                "db_table": "dormant_follow",
                "indexes": [
                    models.Index(fields=["follower", "id"], name="dormant_by_follower"),
                    models.Index(fields=["followee", "id"], name="dormant_by_followee"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("follower", "followee"), name="dormant_once"),
                    models.CheckConstraint(
                        condition=models.Q(("follower", models.F("followee")), _negated=True),
                        name="dormant_not_self",
                        violation_error_message="An account cannot follow itself.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Follow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "shows_reposts",
                    models.BooleanField(
                        db_default=True, default=True, verbose_name="shows reposts"
                    ),
                ),
                (
                    "notifies",
                    models.BooleanField(
                        db_default=False, default=False, verbose_name="notifies of posts"
                    ),
                ),
                (
                    "daily_cap",
                    models.PositiveSmallIntegerField(
                        db_default=0,
                        default=0,
                        help_text="How many of each day's posts reach the follower's home. 0 means all.",
                        validators=[django.core.validators.MaxValueValidator(1000)],
                        verbose_name="daily cap",
                    ),
                ),
                (
                    "followee",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="followee",
                    ),
                ),
                (
                    "follower",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="follower",
                    ),
                ),
            ],
            options={
                "verbose_name": "follow",
                "verbose_name_plural": "follows",
                "db_table": "follow",
                "indexes": [
                    models.Index(
                        fields=["follower", "id"], include=("followee",), name="follow_following"
                    ),
                    models.Index(
                        fields=["followee", "id"], include=("follower",), name="follow_followers"
                    ),
                    models.Index(
                        condition=models.Q(("notifies", True)),
                        fields=["followee", "id"],
                        name="follow_notifies",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("follower", "followee"), name="follow_once"),
                    models.CheckConstraint(
                        condition=models.Q(("follower", models.F("followee")), _negated=True),
                        name="follow_not_self",
                        violation_error_message="An account cannot follow itself.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="FollowRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "shows_reposts",
                    models.BooleanField(
                        db_default=True, default=True, verbose_name="shows reposts"
                    ),
                ),
                (
                    "notifies",
                    models.BooleanField(
                        db_default=False, default=False, verbose_name="notifies of posts"
                    ),
                ),
                (
                    "daily_cap",
                    models.PositiveSmallIntegerField(
                        db_default=0,
                        default=0,
                        help_text="How many of each day's posts reach the follower's home. 0 means all.",
                        validators=[django.core.validators.MaxValueValidator(1000)],
                        verbose_name="daily cap",
                    ),
                ),
                (
                    "followee",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="followee",
                    ),
                ),
                (
                    "follower",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="follower",
                    ),
                ),
            ],
            options={
                "verbose_name": "follow request",
                "verbose_name_plural": "follow requests",
                "db_table": "follow_request",
                "indexes": [
                    models.Index(fields=["follower", "id"], name="request_by_follower"),
                    models.Index(fields=["followee", "id"], name="request_by_followee"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("follower", "followee"), name="request_once"),
                    models.CheckConstraint(
                        condition=models.Q(("follower", models.F("followee")), _negated=True),
                        name="request_not_self",
                        violation_error_message="An account cannot follow itself.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="ListMember",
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
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
                (
                    "follow_list",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="follows.followlist",
                        verbose_name="list",
                    ),
                ),
            ],
            options={
                "verbose_name": "list member",
                "verbose_name_plural": "list members",
                "db_table": "list_member",
                "indexes": [
                    models.Index(fields=["follow_list", "id"], name="member_by_follow_list")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("follow_list", "account"), name="listed_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Mute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "hides_notifications",
                    models.BooleanField(default=True, verbose_name="hides notifications"),
                ),
                ("expires_at", models.DateTimeField(blank=True, null=True, verbose_name="ends")),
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
                (
                    "target",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="target",
                    ),
                ),
            ],
            options={
                "verbose_name": "mute",
                "verbose_name_plural": "mutes",
                "db_table": "mute",
                "indexes": [
                    models.Index(fields=["account", "id"], name="mute_by_account"),
                    models.Index(fields=["target", "id"], name="mute_by_target"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("account", "target"), name="mute_once"),
                    models.CheckConstraint(
                        condition=models.Q(("account", models.F("target")), _negated=True),
                        name="mute_not_self",
                        violation_error_message="An account cannot mute itself.",
                    ),
                ],
            },
        ),
    ]
