import django.db.models.deletion
import django.utils.timezone
import django.utils.translation
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("follows", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "file_name",
                    models.CharField(blank=True, max_length=100, verbose_name="file name"),
                ),
                (
                    "kind",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("follows", "Follows"),
                            ("blocks", "Blocks"),
                            ("mutes", "Mutes"),
                            ("lists", "Lists"),
                        ],
                        help_text="Blank until it is known.",
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        default=django.utils.translation.get_language,
                        max_length=10,
                        verbose_name="language",
                    ),
                ),
                ("overwrites", models.BooleanField(default=False, verbose_name="overwrites")),
                ("removed", models.PositiveIntegerField(default=0, verbose_name="removed")),
                (
                    "created_at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, verbose_name="created"
                    ),
                ),
                ("started_at", models.DateTimeField(null=True, verbose_name="started")),
                ("finished_at", models.DateTimeField(null=True, verbose_name="finished")),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
            ],
            options={
                "verbose_name": "import",
                "verbose_name_plural": "imports",
                "db_table": "people_import",
            },
        ),
        migrations.CreateModel(
            name="Dismissal",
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
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="target",
                    ),
                ),
            ],
            options={
                "verbose_name": "dismissed suggestion",
                "verbose_name_plural": "dismissed suggestions",
                "db_table": "dismissal",
                "constraints": [
                    models.UniqueConstraint(fields=("account", "target"), name="dismissed_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="ImportRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("line", models.PositiveIntegerField(verbose_name="line")),
                ("address", models.CharField(max_length=300, verbose_name="address")),
                (
                    "is_foreign",
                    models.BooleanField(default=False, verbose_name="from another site"),
                ),
                ("target_id", models.BigIntegerField(null=True, verbose_name="account id")),
                ("title", models.CharField(blank=True, max_length=100, verbose_name="list")),
                ("options", models.JSONField(default=dict, verbose_name="options")),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "Waiting"),
                            ("done", "Done"),
                            ("unchanged", "Already so"),
                            ("requested", "Requested: the account approves its followers"),
                            ("malformed", "Not a username or an address"),
                            ("bad_option", "A value after the address cannot be read"),
                            ("bad_title", "The list's title is missing, too long or not UTF-8"),
                            ("unknown", "No account here has this name"),
                            ("yourself", "That is you"),
                            ("duplicate", "The same as an earlier row"),
                            (
                                "unconfirmed",
                                "From another site, and not confirmed as the same person",
                            ),
                            (
                                "unlisted",
                                "Follow requested. Add it to the list once it has approved.",
                            ),
                            ("refused", "Refused"),
                        ],
                        max_length=20,
                        verbose_name="outcome",
                    ),
                ),
                ("detail", models.TextField(blank=True, verbose_name="detail")),
                (
                    "upload",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rows",
                        to="follows.import",
                        verbose_name="import",
                    ),
                ),
            ],
            options={
                "verbose_name": "import row",
                "verbose_name_plural": "import rows",
                "db_table": "people_import_row",
                "indexes": [
                    models.Index(fields=["upload", "outcome", "id"], name="import_row_by_outcome"),
                    models.Index(fields=["upload", "target_id"], name="import_row_by_target"),
                ],
            },
        ),
    ]
