"""A backup is one tar file: the database, the images, the secret key and the site's settings."""

import io
import json
import os
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from socialgraph.embedded import StartError, programs, services, valkey
from socialgraph.embedded.home import Home

FORMAT = 1
MANIFEST, DUMP, MEDIA = "socialgraph.json", "database.dump", "media"
SECRET_KEY = "django"


def write(home: Home, database_url: str, file: Path) -> None:
    """The site may be live. The file appears whole or not at all, and only its owner reads it."""
    if file.exists():
        raise StartError(f"{file} exists. Give a new name.")
    with psycopg.connect(database_url) as database:
        if database.execute("SELECT FROM pg_extension WHERE extname = 'citus'").rowcount:
            raise StartError(
                "A dump of shards is not of one moment. Back Citus up with its own restore points, "
                "and upgrade with: socialgraph manage migrate"
            )
    settings = {k: v for k, v in home.read_env().items() if k not in services.SECRETS}
    key = os.environ.get("SECRET_KEY") or settings.get("SECRET_KEY") or home.secret(SECRET_KEY)
    manifest = json.dumps({"format": FORMAT, "settings": settings, "secret_key": key}).encode()
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".socialgraph-") as folder:
        dump, draft = Path(folder, DUMP), Path(folder, "draft")
        # Before the images: a row is committed only after its files are stored.
        _run("pg_dump", database_url, "--format=custom", f"--file={dump}")
        draft.touch(mode=0o600)
        with tarfile.open(draft, "w") as archive:
            (entry := tarfile.TarInfo(MANIFEST)).size = len(manifest)
            archive.addfile(entry, io.BytesIO(manifest))
            archive.add(dump, DUMP)
            for image in filter(Path.is_file, (home.path / MEDIA).rglob("*")):
                with suppress(FileNotFoundError):  # Its post has just been deleted.
                    archive.add(image, image.relative_to(home.path))
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.rename(file)


def restore(home: Home, urls: Mapping[str, str], file: Path) -> None:
    """Into an empty database. A damaged file changes nothing."""
    database_url = urls["DATABASE_URL"]
    with psycopg.connect(database_url) as database:
        has_tables = database.execute("SELECT FROM pg_tables WHERE schemaname = 'public'").rowcount
    if has_tables:
        raise StartError(f"{home.path} already has a site. Set SOCIALGRAPH_HOME to a new folder.")
    with tempfile.TemporaryDirectory(dir=home.folder()) as folder:
        try:
            _unpack(file, Path(folder))
            manifest = json.loads(Path(folder, MANIFEST).read_text())
        except (tarfile.TarError, ValueError, FileNotFoundError) as error:
            raise StartError(f"{file} is not a whole backup: {error}") from None
        if manifest["format"] > FORMAT:
            raise StartError(f"{file} was made by a newer socialgraph. Install that one.")
        # The database last: it alone makes this home a site, so a failure can be tried again.
        Path(folder, MEDIA).mkdir(exist_ok=True)
        shutil.copytree(Path(folder, MEDIA), home.path / MEDIA, dirs_exist_ok=True)
        home.folder("secrets")
        home.write(f"secrets/{SECRET_KEY}", manifest["secret_key"])
        for name in ("CACHE_URL", "GRAPH_URL"):  # An operator's own may hold a later state.
            if "://" in urls[name]:
                valkey.empty(urls[name])
        options = ("--single-transaction", "--no-owner", "--no-privileges", "--no-comments")
        _run("pg_restore", database_url, *options, str(Path(folder, DUMP)))
    home.update_env(manifest["settings"])
    with psycopg.connect(database_url, autocommit=True) as database:
        database.execute("VACUUM ANALYZE")


def _unpack(file: Path, folder: Path) -> None:
    with tarfile.open(file, "r:") as archive:
        for entry in archive:
            name = PurePosixPath(entry.name)
            source = archive.extractfile(entry) if entry.isfile() else None
            if source is None or name.is_absolute() or ".." in name.parts:
                raise ValueError(f"it holds {entry.name!r}")
            (target := folder / name).parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as sink:
                shutil.copyfileobj(source, sink)
        # tarfile takes a file that was cut between two entries for a whole one.
        if file.stat().st_size < archive.offset + 2 * tarfile.BLOCKSIZE:
            raise ValueError("its end is missing")


def _run(program: str, database_url: str, *arguments: str) -> None:
    """Of the server's own version, and with the password kept out of the process list."""
    with psycopg.connect(database_url) as database:
        folder = programs.postgres_folder(database.info.server_version // 10_000)
    terms = conninfo_to_dict(database_url)
    environment = {**os.environ, "PGPASSWORD": str(terms.pop("password", ""))}
    command = [str(folder / program), f"--dbname={make_conninfo('', **terms)}", *arguments]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    if result.returncode:
        raise StartError(f"{program} failed:\n{result.stderr.strip()}")
