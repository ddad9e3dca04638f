"""The database as files, and back. A dump of Citus is one of plain tables."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from socialgraph.embedded import StartError, programs

DUMP, SHARDS = "database.dump", "shards.sql"
_AS_ANYONE = ("--no-owner", "--no-privileges", "--no-comments")
_SHARDED = "SELECT logicalrelid::text FROM pg_dist_partition"


def write(database_url: str, folder: Path) -> list[Path]:
    """As of one moment, even on a live site. Gives the files."""
    options = ["--format=custom", f"--file={folder / DUMP}"]
    with connect(database_url) as database:
        extensions = {name for (name,) in database.execute("SELECT extname FROM pg_extension")}
        if "citus" not in extensions:
            _run("pg_dump", database_url, *options)
            return [folder / DUMP]
        # pg_dump would read each worker as of the moment when it first gets there.
        tables = [name for (name,) in database.execute(_SHARDED)]
        with _at_one_moment(database, database_url) as snapshot:
            options += [f"--extension={name}" for name in extensions if "citus" not in name]
            options += [f"--exclude-table-data={table}" for table in tables]
            _run("pg_dump", database_url, f"--snapshot={snapshot}", *options)
            _copy_out(database, tables, folder / SHARDS)
    return [folder / DUMP, folder / SHARDS]


def restore(database_url: str, folder: Path) -> None:
    """In one transaction."""
    if (folder / SHARDS).exists():
        script = folder / "database.sql"
        _run("pg_restore", database_url, *_AS_ANYONE, str(folder / DUMP), into=script)
        files = (f"--file={each}" for each in (script, folder / SHARDS))
        _run("psql", database_url, "-X", "--single-transaction", "--set=ON_ERROR_STOP=1", *files)
    else:
        _run("pg_restore", database_url, "--single-transaction", *_AS_ANYONE, str(folder / DUMP))


def connect(database_url: str) -> psycopg.Connection:
    try:
        return psycopg.connect(database_url, autocommit=True)
    except psycopg.ProgrammingError:  # Its text may quote the password.
        raise malformed("DATABASE_URL") from None


def malformed(name: str) -> StartError:
    return StartError(f"{name} cannot be read. Check its scheme, and percent-encode its password.")


@contextmanager
def _at_one_moment(database: psycopg.Connection, database_url: str) -> Iterator[str]:
    """A transaction whose snapshots on all nodes are taken while no write is between its phases."""
    database.execute("SET idle_in_transaction_session_timeout = 0")
    database.execute("SET citus.max_adaptive_executor_pool_size = 1")
    with database.transaction():
        database.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        with connect(database_url) as other, other.transaction():
            other.execute("LOCK pg_dist_transaction IN EXCLUSIVE MODE")
            other.execute("SELECT recover_prepared_transactions()")
            [(snapshot,)] = database.execute("SELECT pg_export_snapshot()")
            database.execute("SELECT count(*) FROM outbox")  # Every worker has a part of it.
        yield snapshot


def _copy_out(database: psycopg.Connection, tables: list[str], file: Path) -> None:
    with file.open("wb") as script:
        for table in tables:
            script.write(f"COPY public.{table} FROM STDIN;\n".encode())
            with database.cursor().copy(f"COPY {table} TO STDOUT") as rows:
                script.writelines(rows)
            script.write(b"\\.\n")


def _run(program: str, database_url: str, *arguments: str, into: Path | None = None) -> None:
    """Of the server's own version, and with the password kept out of the process list."""
    with connect(database_url) as database:
        folder = programs.postgres_folder(database.info.server_version // 10_000)
    terms = conninfo_to_dict(database_url)
    password = terms.pop("password", os.environ.get("PGPASSWORD", ""))
    environment = {**os.environ, "PGPASSWORD": str(password)}
    target = f"--file={into}" if into else f"--dbname={make_conninfo('', **terms)}"
    command = [str(folder / program), target, *arguments]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    if result.returncode:
        raise StartError(f"{program} failed:\n{result.stderr.strip()}")
