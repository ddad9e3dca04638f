"""Finds the servers' programs: conda-forge's builds, fetched once, or else the machine's own."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

from socialgraph.embedded import StartError

VALKEY_MAJOR = 9
ROOT_CACHE = Path("/var/cache")


def postgres_folder(major: int) -> Path:
    """The folder that holds `postgres` and `initdb`."""
    if folder := _fetched("postgresql", major):
        return folder
    # Debian keeps the server's programs off PATH.
    debian = Path("/usr/lib/postgresql")
    folders = [debian / str(major) / "bin", *sorted(debian.glob("*/bin"), reverse=True)]
    if initdb := shutil.which(
        "initdb", path=os.pathsep.join(map(str, [*os.get_exec_path(), *folders]))
    ):
        return Path(initdb).resolve().parent
    raise _missing("PostgreSQL 15 or newer", "DATABASE_URL")


def valkey_server() -> Path:
    if folder := _fetched("valkey-server", VALKEY_MAJOR):
        return folder / "valkey-server"
    if server := shutil.which("valkey-server") or shutil.which("redis-server"):
        return Path(server)
    raise _missing("Valkey, or Redis 7 or newer,", "CACHE_URL and BROKER_URL")


def falkordb() -> tuple[Path, Path] | None:
    """Its server and its module, if its wheel is installed."""
    try:
        import falkordb_bin
    except ImportError:
        return None
    return Path(falkordb_bin.get_redis_server()), Path(falkordb_bin.get_falkordb_module())


def _missing(program: str, settings: str) -> StartError:
    return StartError(
        f"Connect to the network and try again, or install {program} and put it on PATH, "
        f"or set {settings} to a server of your own."
    )


def _fetched(package: str, major: int) -> Path | None:
    prefix = _cache_folder() / f"{package}-{major}"
    complete = prefix / ".complete"
    if complete.exists():
        return prefix / "bin"
    with (prefix.parent / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            print(f"Fetching {package} {major} from conda-forge into {prefix}", flush=True)
            # In a process of its own, so that the installer's threads are not here when we fork.
            module = "socialgraph.embedded.fetch"
            command = [sys.executable, "-m", module, f"{package} {major}.*", str(prefix)]
            if subprocess.call(command, umask=0o022):
                return None
            complete.touch()
    return prefix / "bin"


def _cache_folder() -> Path:
    base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    is_root = os.geteuid() == 0
    # Under root, PostgreSQL runs as another user, who must be able to reach its programs.
    if is_root and not all(p.stat().st_mode & 0o001 for p in (base, *base.parents) if p.exists()):
        base = ROOT_CACHE
    folder = base / "socialgraph"
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o755)
    return folder
