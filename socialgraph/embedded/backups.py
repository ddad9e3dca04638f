"""A backup is one tar file: the database, the images, the secret key and the site's settings."""

import io
import json
import os
import shutil
import tarfile
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

import redis

from core.images.backup_lock import BACKUP_LOCK
from socialgraph.embedded import StartError, dumps, images, services, valkey
from socialgraph.embedded.home import Home

# Format 1 took the home's `media/`, even from a site whose images were in a bucket.
FORMAT = 2
MANIFEST, MEDIA = "socialgraph.json", "media"
SECRET_KEY = "django"


def write(home: Home, database_url: str, file: Path) -> None:
    """Back a site up, even a live one, to a private file that appears whole or not at all."""
    if file.exists():
        raise StartError(f"{file} exists. Give a new name.")
    if not file.parent.is_dir():
        raise StartError(f"There is no folder {file.parent}. Make it first.")
    settings = {k: v for k, v in home.read_env().items() if k not in services.SECRETS}
    key = os.environ.get("SECRET_KEY") or settings.get("SECRET_KEY") or home.secret(SECRET_KEY)
    manifest = json.dumps({"format": FORMAT, "settings": settings, "secret_key": key}).encode()
    store = images.store(home, settings | {k: v for k, v in os.environ.items() if v})
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".socialgraph-") as folder:
        (draft := Path(folder, "draft")).touch(mode=0o600)
        with _keeping_images(database_url), tarfile.open(draft, "w") as archive:
            _add(archive, MANIFEST, manifest)
            # Before the images: a row is committed only after its files are stored.
            for dump in dumps.write(database_url, Path(folder)):
                archive.add(dump, dump.name)
            for name in store.image_names():
                with suppress(FileNotFoundError):  # An upload that failed, and never had a row.
                    _add(archive, f"{MEDIA}/{name}", store.read(name))
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.rename(file)


def restore(home: Home, urls: Mapping[str, str], file: Path) -> None:
    """Into an empty database. A damaged file changes nothing.

    The images go to the bucket that the environment or the home names, or else to the disk.
    """
    database_url = urls["DATABASE_URL"]
    if has_site(database_url):
        raise StartError(f"{home.path} already has a site. Set SOCIALGRAPH_HOME to a new folder.")
    with tempfile.TemporaryDirectory(dir=home.folder()) as folder:
        try:
            _unpack(file, Path(folder))
            manifest = json.loads(Path(folder, MANIFEST).read_text())
        except (tarfile.TarError, ValueError, FileNotFoundError) as error:
            raise StartError(f"{file} is not a whole backup: {error}") from None
        if manifest["format"] > FORMAT:
            raise StartError(f"{file} was made by a newer socialgraph. Install that one.")
        stored = manifest["settings"]
        given = images.s3_settings(os.environ) or images.s3_settings(home.read_env())
        if stored.get(images.BUCKET) and not given:  # A trial would delete the real site's images.
            raise StartError(
                f"That site kept its images in S3. Set {images.BUCKET}={stored[images.BUCKET]} to "
                "replace it, or name another bucket for a trial."
            )
        settings = stored | given
        # The database last: it alone makes this home a site, so a failure can be tried again.
        if manifest["format"] > 1 or not stored.get(images.BUCKET):
            source = images.Folder(Path(folder, MEDIA))
            target = images.store(home, stored | dict(os.environ) | given)
            for name in source.image_names():
                target.write(name, source.read(name))
        home.folder("secrets")
        home.write(f"secrets/{SECRET_KEY}", manifest["secret_key"])
        _empty_caches(urls)
        dumps.restore(database_url, Path(folder))
    home.update_env(settings)
    with dumps.connect(database_url) as database:
        database.execute("VACUUM ANALYZE")


def has_site(database_url: str) -> bool:
    with dumps.connect(database_url) as database:
        return bool(database.execute("SELECT FROM pg_tables WHERE schemaname = 'public'").rowcount)


@contextmanager
def _keeping_images(database_url: str) -> Iterator[None]:
    """Hold `BACKUP_LOCK`. If it was lost on the way, the block's end raises."""
    with dumps.connect(database_url) as database, database.transaction():
        database.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        database.execute("SELECT pg_advisory_xact_lock(%s)", [BACKUP_LOCK])
        yield
        database.execute("SELECT")


def _add(archive: tarfile.TarFile, name: str, content: bytes) -> None:
    entry = tarfile.TarInfo(name)
    entry.size, entry.mtime = len(content), int(time.time())
    archive.addfile(entry, io.BytesIO(content))


def _empty_caches(urls: Mapping[str, str]) -> None:
    """An operator's own may hold a later state."""
    for name in ("CACHE_URL", "GRAPH_URL"):
        if "://" in urls[name]:
            try:
                valkey.empty(urls[name])
            except ValueError:  # Its text may quote the password.
                raise dumps.malformed(name) from None
            except redis.RedisError as error:
                raise StartError(f"The server at {name} could not be emptied: {error}") from None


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
