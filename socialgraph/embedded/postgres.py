"""The embedded PostgreSQL."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg

from socialgraph.embedded import StartError, programs
from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import LOOPBACK, Process, running

MAJOR = 18
NAME = "socialgraph"
VERSION = "data/PG_VERSION"
SETTINGS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "max_connections": "250",
    "shared_buffers": "256MB",
    "max_wal_size": "4GB",
    "jit": "off",
}
DURABILITY = ("fsync", "full_page_writes")


def serving(
    home: Home, port: int, *, durable: bool, refresh: bool
) -> AbstractContextManager[tuple[str, Process]]:
    """Run the home's PostgreSQL, which is made on first use. Yields its URL and its process."""
    version = home.folder("postgres") / VERSION
    major = int(version.read_text()) if version.exists() else MAJOR
    binaries = programs.postgres_folder(major, refresh=refresh)
    settings = dict.fromkeys(DURABILITY, "on" if durable else "off")
    return serving_from(binaries, home, port, settings=settings)


@contextmanager
def serving_from(
    binaries: Path, home: Home, port: int, *, settings: Mapping[str, str]
) -> Iterator[tuple[str, Process]]:
    folder, password = home.folder("postgres"), home.secret("postgres")
    server = f"postgres://{NAME}:{password}@{LOOPBACK}:{port}"
    settings = {**SETTINGS, "port": str(port), **settings}

    with _unprivileged(folder) as (seen_as, options):
        if not (folder / VERSION).exists():
            _initialise(binaries, folder, seen_as, password, options)
        _drop_stale_pid_file(folder / "data" / "postmaster.pid")
        command: list[str | Path] = [binaries / "postgres", "-D", seen_as / "data"]
        command += [f"--{name}={value}" for name, value in settings.items()]
        log = home.folder("logs") / "postgres.log"
        # SIGINT is PostgreSQL's fast shutdown: it does not wait for clients to leave.
        with running("PostgreSQL", command, log=log, stop=signal.SIGINT, **options) as process:
            process.wait_until(lambda: _ensure_database(server))
            yield f"{server}/{NAME}", process


@contextmanager
def _unprivileged(folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """PostgreSQL refuses root. Yields the path that it should use, and `Popen` options."""
    if os.geteuid() != 0:
        yield folder, {}
        return
    user = pwd.getpwuid(owner) if (owner := folder.stat().st_uid) else pwd.getpwnam("nobody")
    os.chown(folder, user.pw_uid, user.pw_gid)
    options = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": [], "cwd": "/"}
    # That user cannot pass through root's private folders, but can use one handed over open.
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        seen_as = Path(f"/proc/self/fd/{descriptor}") if sys.platform == "linux" else folder
        yield seen_as, {**options, "pass_fds": [descriptor]}
    finally:
        os.close(descriptor)


def _initialise(
    binaries: Path, folder: Path, seen_as: Path, password: str, options: dict[str, Any]
) -> None:
    """Make the cluster under another name first, so that an interruption leaves no half of one."""
    shutil.rmtree(folder / "draft", ignore_errors=True)
    password_file = folder / "password"
    password_file.write_text(password)
    password_file.chmod(0o644)
    command = [
        str(binaries / "initdb"),
        f"--pgdata={seen_as / 'draft'}",
        f"--username={NAME}",
        f"--pwfile={seen_as / password_file.name}",
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        f"--locale={'C.UTF-8' if sys.platform == 'linux' else 'en_US.UTF-8'}",
    ]
    result = subprocess.run(command, capture_output=True, text=True, **options)
    password_file.unlink()
    if result.returncode:
        raise StartError(f"PostgreSQL could not make its data folder:\n{result.stderr.strip()}")
    (folder / "draft").rename(folder / "data")


def _drop_stale_pid_file(path: Path) -> None:
    """PostgreSQL will not start past a damaged pid file, or one whose number has been reused."""
    if sys.platform != "linux" or not path.exists():
        return
    pid = path.read_text(errors="replace").partition("\n")[0]
    with suppress(OSError):
        if pid.isdigit() and Path(f"/proc/{pid}/cwd").samefile(path.parent):
            return
    path.unlink(missing_ok=True)


def _ensure_database(server: str) -> bool:
    try:
        connection = psycopg.connect(f"{server}/postgres", autocommit=True, connect_timeout=2)
    except psycopg.OperationalError:
        return False
    with connection:
        if not connection.execute("SELECT FROM pg_database WHERE datname = %s", [NAME]).rowcount:
            connection.execute(f"CREATE DATABASE {NAME}")
    return True
