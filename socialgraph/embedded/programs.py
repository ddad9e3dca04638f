"""Finds the servers' programs: conda-forge's builds, or else the machine's own."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

from socialgraph.embedded import StartError

VALKEY_MAJOR = 9
# Marks a build that is whole. The one marked last is used.
COMPLETE = ".complete"
ROOT_CACHE = Path("/var/cache")


def postgres_folder(major: int, *, refresh: bool = False) -> Path:
    """The folder that holds `postgres` and `initdb`."""
    if folder := fetched("postgresql", major, refresh=refresh):
        return folder
    # Debian keeps the server's programs off PATH.
    debian = Path("/usr/lib/postgresql")
    folders = [debian / str(major) / "bin", *sorted(debian.glob("*/bin"), reverse=True)]
    if initdb := shutil.which(
        "initdb", path=os.pathsep.join(map(str, [*os.get_exec_path(), *folders]))
    ):
        return Path(initdb).resolve().parent
    raise _missing("PostgreSQL 15 or newer", "DATABASE_URL")


def valkey_server(*, refresh: bool = False) -> Path:
    if folder := fetched("valkey-server", VALKEY_MAJOR, refresh=refresh):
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


def fetched(package: str, major: int, *, refresh: bool = False) -> Path | None:
    """The folder of a package's programs. It is fetched on first use, and again on `refresh`."""
    stem = _cache_folder() / f"{package}-{major}"
    if refresh or not _latest(stem):
        with (stem.parent / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if refresh or not _latest(stem):
                print(f"Fetching {package} {major} from conda-forge into {stem.parent}", flush=True)
                # In its own process, so that the installer's threads are not here when we fork.
                module = "socialgraph.embedded.fetch"
                command = [sys.executable, "-m", module, f"{package} {major}.*", str(stem)]
                subprocess.call(command, umask=0o022)
    return _latest(stem)


def _latest(stem: Path) -> Path | None:
    builds = (folder for folder in stem.parent.iterdir() if folder.stem == stem.name)
    marks = [mark for build in builds if (mark := build / COMPLETE).exists()]
    return max(marks, key=lambda mark: mark.stat().st_mtime).with_name("bin") if marks else None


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
