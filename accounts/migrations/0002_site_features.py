import secrets

import django.contrib.postgres.indexes
import django.db.models.deletion
import django.db.models.expressions
import django.db.models.functions.comparison
import django.db.models.functions.math
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import accounts.search_text


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0003_trigrams"),
        ("accounts", "0001_initial"),
        ("auth", "0012_alter_user_first_name_max_length"),
        migrations.swappable_dependency(settings.OAUTH2_PROVIDER_APPLICATION_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AppDetails",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scopes", models.TextField(verbose_name="scopes")),
                ("website", models.URLField(blank=True, max_length=2000, verbose_name="website")),
            ],
            options={
                "verbose_name": "app's details",
                "verbose_name_plural": "apps' details",
                "db_table": "app_details",
            },
        ),
        migrations.CreateModel(
            name="ServiceAccount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=200, verbose_name="external id")),
                (
                    "suspended_by_key",
                    models.BooleanField(default=False, verbose_name="suspended by its key"),
                ),
            ],
            options={
                "verbose_name": "service account",
                "verbose_name_plural": "service accounts",
                "db_table": "service_account",
            },
        ),
        migrations.CreateModel(
            name="ServiceKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60, verbose_name="name")),
                (
                    "checksum",
                    models.CharField(
                        default=secrets.token_hex, editable=False, max_length=64, unique=True
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True, help_text="Turn this off to revoke it.", verbose_name="active"
                    ),
                ),
                (
                    "rate",
                    models.PositiveIntegerField(
                        default=30000,
                        help_text="For all of its accounts together.",
                        verbose_name="calls in 5 minutes",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
            ],
            options={
                "verbose_name": "service key",
                "verbose_name_plural": "service keys",
                "db_table": "service_key",
            },
        ),
        migrations.AlterModelOptions(
            name="user",
            options={
                "permissions": [("moderate_user", "Can suspend and restore accounts")],
                "verbose_name": "account",
                "verbose_name_plural": "accounts",
            },
        ),
        migrations.AddField(
            model_name="user",
            name="avatar",
            field=models.CharField(db_default="", default="", editable=False, max_length=40),
        ),
        migrations.AddField(
            model_name="user",
            name="default_visibility",
            field=models.CharField(
                choices=[
                    ("public", "Public"),
                    ("unlisted", "Unlisted"),
                    ("private", "Followers only"),
                    ("mutuals", "Mutuals only"),
                ],
                db_default="public",
                default="public",
                max_length=10,
                verbose_name="who can see my posts, unless I choose",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="discoverable",
            field=models.BooleanField(
                db_default=True,
                default=True,
                help_text="Either way, people can find you by name.",
                verbose_name="suggest me to others",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="header",
            field=models.CharField(db_default="", default="", editable=False, max_length=40),
        ),
        migrations.AddField(
            model_name="user",
            name="hears_only_followed",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Follow requests still wait on their own page.",
                verbose_name="notify me only of people I follow",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="language",
            field=models.CharField(
                blank=True, db_default="", default="", max_length=10, verbose_name="language"
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="must_confirm_email",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Until then it cannot post.",
                verbose_name="must confirm an email address",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="new_until",
            field=models.DateTimeField(
                blank=True,
                help_text="Until then its limits are lower.",
                null=True,
                verbose_name="new until",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="time_zone",
            field=models.CharField(
                db_default="UTC", default="UTC", max_length=50, verbose_name="time zone"
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="wants_digest",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="One email, on days with unread requests, mentions or new followers.",
                verbose_name="send me a daily digest",
            ),
        ),
        migrations.AddField(
            model_name="userstat",
            name="fame",
            field=models.GeneratedField(
                db_persist=True,
                expression=django.db.models.functions.comparison.Cast(
                    django.db.models.expressions.CombinedExpression(
                        models.Value(4),
                        "*",
                        django.db.models.functions.math.Ln(
                            django.db.models.functions.comparison.Cast(
                                django.db.models.expressions.CombinedExpression(
                                    models.F("follower_count"), "+", models.Value(1)
                                ),
                                models.FloatField(),
                            )
                        ),
                    ),
                    models.SmallIntegerField(),
                ),
                output_field=models.SmallIntegerField(),
            ),
        ),
        migrations.AlterField(
            model_name="user",
            name="state",
            field=models.CharField(
                choices=[
                    ("present", "present"),
                    ("pending", "awaiting approval"),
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
        migrations.AddIndex(
            model_name="user",
            index=models.Index(fields=["date_joined"], name="account_joined"),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(
                condition=models.Q(("wants_digest", True)), fields=["id"], name="account_digest"
            ),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(
                condition=models.Q(
                    ("hides_lists", True),
                    models.Q(("state", "present"), _negated=True),
                    _connector="OR",
                ),
                fields=["id"],
                name="account_hidden",
            ),
        ),
        migrations.AddIndex(
            model_name="user",
            index=django.contrib.postgres.indexes.GinIndex(
                django.contrib.postgres.indexes.OpClass(
                    accounts.search_text.Folded(models.F("username"), models.F("display_name")),
                    name="gin_trgm_ops",
                ),
                name="account_search",
            ),
        ),
        migrations.AddIndex(
            model_name="userstat",
            index=models.Index(fields=["fame"], name="stat_fame"),
        ),
        migrations.AddField(
            model_name="appdetails",
            name="application",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="details",
                to=settings.OAUTH2_PROVIDER_APPLICATION_MODEL,
                verbose_name="app",
            ),
        ),
        migrations.AddField(
            model_name="serviceaccount",
            name="account",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="account",
            ),
        ),
        migrations.AddField(
            model_name="serviceaccount",
            name="key",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                to="accounts.servicekey",
                verbose_name="service key",
            ),
        ),
        migrations.AddConstraint(
            model_name="serviceaccount",
            constraint=models.UniqueConstraint(
                fields=("key", "external_id"), name="external_id_once"
            ),
        ),
    ]
