"""A site's images as a backup sees them: in the home's `media/`, or in a bucket."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from socialgraph.embedded import StartError
from socialgraph.embedded.home import Home

BUCKET = "SOCIALGRAPH_S3_BUCKET"
S3_TIMEOUT_SECONDS = 60


class Store(Protocol):
    def image_names(self) -> Iterator[str]: ...

    def read(self, name: str) -> bytes: ...

    def write(self, name: str, content: bytes) -> None: ...


@dataclass(frozen=True)
class Folder:
    path: Path

    def image_names(self) -> Iterator[str]:
        files = filter(Path.is_file, self.path.rglob("*"))
        return (file.relative_to(self.path).as_posix() for file in files)

    def read(self, name: str) -> bytes:
        return (self.path / name).read_bytes()

    def write(self, name: str, content: bytes) -> None:
        (file := self.path / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


def s3_settings(environment: Mapping[str, str]) -> dict[str, str]:
    """The bucket and boto3's variables, if there is a word about a bucket."""
    if BUCKET not in environment:
        return {}
    return {k: v for k, v in environment.items() if k == BUCKET or k.startswith("AWS_")}


def store(home: Home, settings: Mapping[str, str]) -> Store:
    """Where a site with these settings keeps its images."""
    if not settings.get(BUCKET):
        return Folder(home.path / "media")
    try:
        from core.images.bucket import Bucket
    except ImportError:
        raise StartError(f'{BUCKET} needs the extra: pip install ".[s3]"') from None
    os.environ.update(s3_settings(settings))  # Where boto3 looks.
    return Bucket(settings[BUCKET], timeout_seconds=S3_TIMEOUT_SECONDS)
