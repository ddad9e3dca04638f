import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="ReconcileRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repairs",
                    models.BooleanField(
                        default=True,
                        help_text="Turn this off to report and change nothing.",
                        verbose_name="repairs",
                    ),
                ),
                (
                    "started_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="started"
                    ),
                ),
                (
                    "finished_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="finished"),
                ),
                (
                    "accounts_checked",
                    models.BigIntegerField(
                        default=0, editable=False, verbose_name="accounts checked"
                    ),
                ),
                (
                    "differences",
                    models.BigIntegerField(default=0, editable=False, verbose_name="differences"),
                ),
            ],
            options={
                "verbose_name": "reconcile run",
                "verbose_name_plural": "reconcile runs",
                "db_table": "reconcile_run",
            },
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.TextField(verbose_name="subject")),
                ("detail", models.TextField(verbose_name="detail")),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="site.reconcilerun",
                    ),
                ),
            ],
            options={
                "verbose_name": "finding",
                "verbose_name_plural": "findings",
                "db_table": "reconcile_finding",
                "ordering": ["id"],
            },
        ),
    ]
