from typing import Any

import django.db.models.deletion
import django.utils.timezone
import django.utils.translation
from django.conf import settings
from django.db import migrations, models

import core.text.fields

MOVED = [
    ("follows", "import", "site"),
    ("follows", "importrow", "site"),
    ("core", "graphbuild", "follows"),
]


def move_content_types(apps: Any, schema_editor: Any) -> None:
    """So that the permissions that were granted on these models, and their log, stay theirs."""
    types = apps.get_model("contenttypes", "ContentType").objects
    for old_label, model, new_label in MOVED:
        types.filter(app_label=old_label, model=model).update(app_label=new_label)


class Migration(migrations.Migration):
    dependencies = [
        ("follows", "0004_moved_models"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("site", "0004_webhook_answers"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        # Their tables stay as they are.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Import",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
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
                        (
                            "overwrites",
                            models.BooleanField(default=False, verbose_name="overwrites"),
                        ),
                        ("removed", models.PositiveIntegerField(default=0, verbose_name="removed")),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_index=True,
                                default=django.utils.timezone.now,
                                verbose_name="created",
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
                    name="ImportRow",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("line", models.PositiveIntegerField(verbose_name="line")),
                        ("address", models.CharField(max_length=300, verbose_name="address")),
                        (
                            "is_foreign",
                            models.BooleanField(default=False, verbose_name="from another site"),
                        ),
                        ("target_id", models.BigIntegerField(null=True, verbose_name="account id")),
                        (
                            "title",
                            core.text.fields.LineField(
                                blank=True, max_length=100, verbose_name="list"
                            ),
                        ),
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
                                    (
                                        "bad_title",
                                        "The list's title is missing, too long or not UTF-8",
                                    ),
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
                                to="site.import",
                                verbose_name="import",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "import row",
                        "verbose_name_plural": "import rows",
                        "db_table": "people_import_row",
                        "indexes": [
                            models.Index(
                                fields=["upload", "outcome", "id"], name="import_row_by_outcome"
                            ),
                            models.Index(
                                fields=["upload", "target_id"], name="import_row_by_target"
                            ),
                        ],
                    },
                ),
            ]
        ),
        migrations.RunPython(move_content_types),
    ]
