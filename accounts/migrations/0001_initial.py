import django.core.validators
import django.db.models.deletion
import django.db.models.functions.datetime
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import accounts.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        help_text="Use up to 30 letters (a to z), digits and underscores, with dots or hyphens inside.",
                        max_length=30,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9_](?:[A-Za-z0-9_.-]*[A-Za-z0-9_])?\\Z",
                                "Use up to 30 letters (a to z), digits and underscores, with dots or hyphens inside.",
                            ),
                            django.core.validators.MaxLengthValidator(30),
                        ],
                        verbose_name="username",
                    ),
                ),
                (
                    "display_name",
                    models.CharField(
                        blank=True,
                        db_default="",
                        default="",
                        max_length=50,
                        verbose_name="display name",
                    ),
                ),
                (
                    "bio",
                    models.CharField(
                        blank=True, db_default="", default="", max_length=500, verbose_name="bio"
                    ),
                ),
                (
                    "locked",
                    models.BooleanField(
                        db_default=False,
                        default=False,
                        help_text="Follows start as requests. Turning this off approves all that are waiting.",
                        verbose_name="approve new followers",
                    ),
                ),
                (
                    "hides_lists",
                    models.BooleanField(
                        db_default=False,
                        default=False,
                        help_text="Others see how many accounts you follow and are followed by, but not who.",
                        verbose_name="hide my lists",
                    ),
                ),
                (
                    "email",
                    models.EmailField(
                        blank=True,
                        db_default="",
                        default="",
                        max_length=254,
                        verbose_name="email address",
                    ),
                ),
                (
                    "is_staff",
                    models.BooleanField(
                        db_default=False,
                        default=False,
                        help_text="Whether this person can sign in to the admin.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("present", "present"),
                            ("suspended", "suspended"),
                            ("deleted", "being deleted"),
                        ],
                        db_default="present",
                        default="present",
                        editable=False,
                        max_length=10,
                        verbose_name="state",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(),
                        default=django.utils.timezone.now,
                        verbose_name="date joined",
                    ),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "account",
                "verbose_name_plural": "accounts",
                "db_table": "account",
            },
            managers=[
                ("objects", accounts.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="FollowerBucket",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.PositiveSmallIntegerField(verbose_name="slot")),
                ("followers", models.BigIntegerField(verbose_name="followers gained")),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
            ],
            options={
                "verbose_name": "follower bucket",
                "verbose_name_plural": "follower buckets",
                "db_table": "follower_bucket",
            },
        ),
        migrations.CreateModel(
            name="UserStat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "follower_count",
                    models.PositiveBigIntegerField(
                        db_default=0, default=0, verbose_name="followers"
                    ),
                ),
                (
                    "following_count",
                    models.PositiveBigIntegerField(
                        db_default=0, default=0, verbose_name="following"
                    ),
                ),
                (
                    "post_count",
                    models.PositiveBigIntegerField(db_default=0, default=0, verbose_name="posts"),
                ),
                (
                    "is_hot",
                    models.BooleanField(
                        db_default=False,
                        default=False,
                        help_text="Further changes to its followers are counted in buckets.",
                        verbose_name="hot",
                    ),
                ),
                (
                    "last_post_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="last post"),
                ),
                (
                    "followers_version",
                    models.BigIntegerField(db_default=0, default=0, editable=False),
                ),
                (
                    "following_version",
                    models.BigIntegerField(db_default=0, default=0, editable=False),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stat",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
            ],
            options={
                "verbose_name": "account's counts",
                "verbose_name_plural": "accounts' counts",
                "db_table": "user_stat",
            },
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(fields=["email"], name="account_email"),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Upper("username"),
                name="account_name_unique_in_any_case",
                violation_error_message="That username is taken.",
            ),
        ),
        migrations.AddConstraint(
            model_name="followerbucket",
            constraint=models.UniqueConstraint(fields=("user", "slot"), name="one_bucket_a_slot"),
        ),
        migrations.AddIndex(
            model_name="userstat",
            index=models.Index(
                condition=models.Q(("is_hot", True)), fields=["user"], name="stat_hot"
            ),
        ),
    ]
