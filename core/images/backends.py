"""Django's `default_storage`: a disk or S3. Either says `Unavailable` when it fails."""

import errno
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from threading import Lock

from django.core.files.base import ContentFile, File
from django.core.files.storage import FileSystemStorage, Storage
from django.utils.translation import gettext as _

from core.errors import Busy

logger = logging.getLogger(__name__)

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
S3_TIMEOUT_SECONDS = 3
# Longer than a call that times out, so that one trial ends before the next begins.
S3_PAUSE_SECONDS = 5


class Unavailable(Busy):
    """The storage is full, down or slow. The same request may work later."""


class Disk(FileSystemStorage):
    def _save(self, name: str, content: "File[bytes]") -> str:
        try:
            return str(super()._save(name, content))  # type: ignore[misc]  # The stubs lack it.
        except OSError as error:
            with suppress(OSError):
                super().delete(name)
            raise _reported(error) from error

    def delete(self, name: str) -> None:
        try:
            super().delete(name)
        except OSError as error:
            raise _reported(error) from error

    def written_in(self, folder: str) -> dict[str, datetime]:
        """Each file's name, and when it was written."""
        found = {}
        for file in self.listdir(folder)[1] if self.exists(folder) else ():
            with suppress(FileNotFoundError):
                found[f"{folder}/{file}"] = self.get_modified_time(f"{folder}/{file}")
        return found


class S3(Storage):
    """Once S3 gives no answer, calls fail at once, but for one trial after each pause.

    A web process has few threads, and a page full of images would else keep them all waiting.
    """

    def __init__(self, bucket_name: str) -> None:
        from core.images.bucket import Bucket  # boto3 is optional.

        self._bucket = Bucket(bucket_name, timeout_seconds=S3_TIMEOUT_SECONDS)
        self._lock = Lock()
        self._paused_until: float | None = None

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        """Names are random, so S3 need not be asked."""
        return name

    def _open(self, name: str, mode: str) -> "File[bytes]":
        """Read whole, so that a failure comes before the response has begun."""
        with self._calling():
            return ContentFile(self._bucket.read(name), name)

    def _save(self, name: str, content: "File[bytes]") -> str:
        with self._calling():
            self._bucket.write(name, content.read())
        return name

    def delete(self, name: str) -> None:
        with self._calling(), suppress(FileNotFoundError):
            self._bucket.delete(name)

    def written_in(self, folder: str) -> dict[str, datetime]:
        with self._calling():
            return dict(self._bucket.written(f"{folder}/"))

    @contextmanager
    def _calling(self) -> Iterator[None]:
        with self._lock:
            if self._paused_until is not None:
                if time.monotonic() < self._paused_until:
                    raise _out_of_order()
                self._pause()
        try:
            yield
        except FileNotFoundError:
            self._paused_until = None
            raise
        except OSError as error:
            if isinstance(error, ConnectionError):
                self._pause()
            raise _reported(error) from error
        self._paused_until = None

    def _pause(self) -> None:
        self._paused_until = time.monotonic() + S3_PAUSE_SECONDS


def _reported(error: OSError) -> Unavailable:
    """The log gets the cause, which is for the operator alone."""
    logger.error("The images' storage failed: %s", error)
    if error.errno in DISK_FULL:
        return Unavailable(_("The site has no room for more images. Tell its admin."))
    return _out_of_order()


def _out_of_order() -> Unavailable:
    return Unavailable(_("The site's image storage is not working just now. Try again shortly."))
