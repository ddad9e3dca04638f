from typing import Any

from django.db import migrations, models

# The handlers that are now one, and the folders of the files that each name stood for.
FOLDERS = {"feeds.delete_files": ["full", "preview"], "core.delete_pictures": ["pictures"]}

RENAMED = {
    "follows.settle": "follows.apply_account_state",
    "follows.untangle": "follows.remove_contradictions",
    "feeds.settle": "feeds.apply_account_state",
    "feeds.settle_replies": "feeds.recount_replies",
    "feeds.clear_away": "feeds.delete_reactions",
}


def rename_handlers(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("core", "Outbox").objects
    for row in rows.filter(handler="follows.untangle"):
        rows.filter(pk=row.pk).update(payload={"account_ids": row.payload["ends"]})
    for old, new in RENAMED.items():
        rows.filter(handler=old).update(handler=new)


def name_whole_paths(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("core", "Outbox").objects
    for row in rows.filter(handler__in=FOLDERS):
        folders, names = FOLDERS[row.handler], row.payload["names"]
        paths = [f"{folder}/{name[:2]}/{name}" for name in names for folder in folders]
        rows.filter(pk=row.pk).update(handler="core.delete_files", payload={"names": paths})


class Migration(migrations.Migration):
    dependencies = [("core", "0005_schedule_and_graph_build")]

    operations = [
        migrations.RenameField("outbox", "cursor", "progress"),
        migrations.AlterField(
            "outbox", "progress", models.JSONField(blank=True, null=True, verbose_name="progress")
        ),
        # Its table stays, and `follows` takes it over.
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel("GraphBuild")]
        ),
        migrations.RunPython(rename_handlers),
        migrations.RunPython(name_whole_paths),
    ]
