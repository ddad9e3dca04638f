from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, connection, transaction
from django.db.models import Model

from core.db import shards, sql

# Below this, keeping the indexes up row by row takes about a second.
WORTHWHILE_ROWS = 100_000


@contextmanager
def rebuilt_after(model: type[Model], rows: int) -> Iterator[None]:
    """Round a large first load, drop a table's indexes and build them again: thrice as fast.

    That locks the table until the commit, so it is done only while the table is empty.
    """
    table = model._meta.db_table
    if (
        rows < WORTHWHILE_ROWS
        or shards.in_use()
        or model._default_manager.exists()
        or not _lock_table(table)
    ):
        yield
        return
    with connection.schema_editor() as editor:
        for index in model._meta.indexes:
            editor.remove_index(model, index)
        for constraint in model._meta.constraints:
            editor.remove_constraint(model, constraint)
        editor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {table}_pkey")
        yield
        editor.execute(f"ALTER TABLE {table} ADD PRIMARY KEY (id)")
        for constraint in model._meta.constraints:
            editor.add_constraint(model, constraint)
        for index in model._meta.indexes:
            editor.add_index(model, index)


def _lock_table(table: str) -> bool:
    """Without waiting: whoever reads the table now may be about to ask for a lock of ours."""
    try:
        with transaction.atomic():
            sql.execute(f"LOCK TABLE {table} NOWAIT")
    except OperationalError:
        return False
    return True
