import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0006_job_progress"),
        ("follows", "0003_title_length"),
    ]

    operations = [
        # Their tables stay as they are.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="GraphBuild",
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
                        ("token", models.CharField(max_length=32, verbose_name="token")),
                        (
                            "started_at",
                            models.DateTimeField(
                                default=django.utils.timezone.now, verbose_name="started"
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "build of the graph database",
                        "verbose_name_plural": "builds of the graph database",
                        "db_table": "graph_build",
                    },
                ),
                migrations.RemoveField(
                    model_name="importrow",
                    name="upload",
                ),
                migrations.DeleteModel(
                    name="Import",
                ),
                migrations.DeleteModel(
                    name="ImportRow",
                ),
            ]
        ),
    ]
