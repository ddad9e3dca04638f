import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("site", "0006_community"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
        migrations.swappable_dependency(settings.OAUTH2_PROVIDER_ACCESS_TOKEN_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="PushSubscription",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token_secret", models.TextField(default="")),
                ("session_key", models.CharField(max_length=40, null=True, unique=True)),
                ("endpoint", models.CharField(max_length=2000)),
                ("public_key", models.BinaryField()),
                ("auth_secret", models.BinaryField()),
                (
                    "is_standard",
                    models.BooleanField(help_text="RFC 8291, rather than its last draft."),
                ),
                (
                    "kinds",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=20), size=None, verbose_name="kinds"
                    ),
                ),
                (
                    "policy",
                    models.CharField(
                        choices=[
                            ("all", "Everyone"),
                            ("followed", "People I follow"),
                            ("follower", "People who follow me"),
                            ("none", "Nobody"),
                        ],
                        default="all",
                        max_length=10,
                        verbose_name="from",
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        help_text="For an account that has chosen none.", max_length=10
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                ("failures", models.PositiveSmallIntegerField(default=0, verbose_name="failures")),
                ("paused_until", models.DateTimeField(null=True, verbose_name="paused until")),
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
                    "token",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.OAUTH2_PROVIDER_ACCESS_TOKEN_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "push subscription",
                "verbose_name_plural": "push subscriptions",
                "db_table": "push_subscription",
                "indexes": [models.Index(fields=["account", "id"], name="push_by_account")],
            },
        ),
    ]
