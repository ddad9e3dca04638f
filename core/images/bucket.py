"""The S3 bucket that holds a site's images, for the site and for its backups."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, ConnectTimeoutError, ReadTimeoutError

# How the site names an image: kind/ab/abcd.jpeg. Whatever else the bucket holds is not the site's.
IMAGE_NAME = re.compile(r"\w+/[0-9a-f]{2}/\w+\.\w+")


class Bucket:
    """boto3 takes the endpoint and the keys from its own AWS_* variables.

    Any failure is an `OSError`, as on a disk: `FileNotFoundError` for a missing image, and
    `ConnectionError` if no answer came.
    """

    def __init__(self, name: str, *, timeout_seconds: float) -> None:
        self.name = name
        config = Config(
            connect_timeout=timeout_seconds,
            read_timeout=timeout_seconds,
            retries={"mode": "standard", "total_max_attempts": 3},
        )
        with self._as_os_errors():
            # boto3 itself knows only the older name, AWS_DEFAULT_REGION.
            session = boto3.Session(region_name=os.environ.get("AWS_REGION") or None)
            self._client = session.client("s3", config=config)
        self._client.meta.events.register_first("needs-retry.s3", _give_up_after_timeout)

    def read(self, name: str) -> bytes:
        with self._as_os_errors():
            return bytes(self._client.get_object(Bucket=self.name, Key=name)["Body"].read())

    def write(self, name: str, content: bytes) -> None:
        with self._as_os_errors():
            self._client.put_object(Bucket=self.name, Key=name, Body=content)

    def delete(self, name: str) -> None:
        with self._as_os_errors():
            self._client.delete_object(Bucket=self.name, Key=name)

    def image_names(self) -> Iterator[str]:
        return (name for name, _at in self.written("") if IMAGE_NAME.fullmatch(name))

    def written(self, prefix: str) -> Iterator[tuple[str, datetime]]:
        """Each name that begins so, and when it was written."""
        with self._as_os_errors():
            pages = self._client.get_paginator("list_objects_v2")
            for page in pages.paginate(Bucket=self.name, Prefix=prefix):
                yield from (
                    (each["Key"], each["LastModified"]) for each in page.get("Contents", [])
                )

    @contextmanager
    def _as_os_errors(self) -> Iterator[None]:
        try:
            yield
        except ClientError as error:
            kind = FileNotFoundError if error.response["Error"]["Code"] == "NoSuchKey" else OSError
            raise kind(f"The S3 bucket {self.name} refused: {error}") from error
        except (BotoCoreError, ValueError) as error:  # The latter for a malformed endpoint.
            raise ConnectionError(f"The S3 bucket {self.name} is out of reach: {error}") from error


def _give_up_after_timeout(caught_exception: Exception | None, **kwargs: object) -> bool | None:
    """A quick failure is worth another try, but a second wait is not. `None` leaves it to boto3."""
    return False if isinstance(caught_exception, ConnectTimeoutError | ReadTimeoutError) else None
