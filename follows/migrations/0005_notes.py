import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import core.text.fields


class Migration(migrations.Migration):
    dependencies = [
        ("follows", "0004_moved_models"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Note",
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
                ("text", core.text.fields.MultilineField(max_length=2000, verbose_name="text")),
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
                "verbose_name": "private note",
                "verbose_name_plural": "private notes",
                "db_table": "note",
                "indexes": [
                    models.Index(fields=["account", "id"], name="note_by_account"),
                    models.Index(fields=["target", "id"], name="note_by_target"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("account", "target"), name="note_once"),
                    models.CheckConstraint(
                        condition=models.Q(("account", models.F("target")), _negated=True),
                        name="note_not_self",
                        violation_error_message="A note is about someone else.",
                    ),
                ],
            },
        ),
    ]
