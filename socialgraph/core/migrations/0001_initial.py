import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Outbox",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "account_id",
                    models.BigIntegerField(
                        help_text="0 for the site's own work.", verbose_name="account id"
                    ),
                ),
                (
                    "queue",
                    models.CharField(
                        choices=[
                            ("cache", "cache"),
                            ("default", "default"),
                            ("fanout", "fan-out"),
                            ("graph", "graph database"),
                        ],
                        max_length=20,
                        verbose_name="queue",
                    ),
                ),
                ("handler", models.CharField(blank=True, max_length=100, verbose_name="handler")),
                ("payload", models.JSONField(verbose_name="payload")),
                ("cursor", models.JSONField(blank=True, null=True, verbose_name="cursor")),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                (
                    "run_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="due"),
                ),
                ("failures", models.PositiveIntegerField(default=0, verbose_name="failures")),
                ("last_error", models.TextField(blank=True, verbose_name="last error")),
            ],
            options={
                "verbose_name": "outbox row",
                "verbose_name_plural": "outbox",
                "db_table": "outbox",
                "indexes": [models.Index(fields=["queue", "run_at"], name="outbox_due")],
            },
        ),
    ]
