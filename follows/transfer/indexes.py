from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, connection, transaction

from follows.models import Follow
from socialgraph.core import shards, sql

# Below this, keeping the indexes up row by row takes about a second.
WORTHWHILE_ROWS = 100_000


@contextmanager
def rebuilt_after(rows: int) -> Iterator[None]:
    """Round a large first load, drop the indexes of `follow` and build them again: thrice as fast.

    That locks the table until the commit, so it is done only while the site has no follow to read.
    """
    if rows < WORTHWHILE_ROWS or shards.in_use() or Follow.objects.exists() or not _lock_table():
        yield
        return
    with connection.schema_editor() as editor:
        for index in Follow._meta.indexes:
            editor.remove_index(Follow, index)
        for constraint in Follow._meta.constraints:
            editor.remove_constraint(Follow, constraint)
        editor.execute("ALTER TABLE follow DROP CONSTRAINT follow_pkey")
        yield
        editor.execute("ALTER TABLE follow ADD PRIMARY KEY (id)")
        for constraint in Follow._meta.constraints:
            editor.add_constraint(Follow, constraint)
        for index in Follow._meta.indexes:
            editor.add_index(Follow, index)


def _lock_table() -> bool:
    """Without waiting: whoever reads the table now may be about to ask for a lock of ours."""
    try:
        with transaction.atomic():
            sql.execute("LOCK TABLE follow NOWAIT")
    except OperationalError:
        return False
    return True
