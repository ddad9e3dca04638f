"""The program that `processing` runs for each upload, within limits of memory and time.

Standard input is the file. Standard output is a line of JSON and then two files: the image and
its preview. Given a width and a height, it crops to them and makes no preview. It ends with a
`Fault`, by SIGPROF when it has worked for too long, or by SIGALRM when its turn never came.
"""

import fcntl
import io
import json
import os
import resource
import signal
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

import blurhash
from PIL import Image, ImageOps, UnidentifiedImageError

from core.converters import Faulty
from core.images.decoding import count_pixels, decode, is_webp
from core.images.limits import Fault, preview_size


class Budget(NamedTuple):
    name: str
    megabytes: int
    cpu_seconds: float


# Spent before any wait, so that an image past a limit is refused at once.
HEADER = Budget("header", 160, 1)
# Opening a WebP reserves two canvases, and touches neither.
WEBP_HEADER = HEADER._replace(megabytes=416)
# The machine converts one of each at a time, so that an ordinary photo waits for no huge one.
SMALL = Budget("small", 384, 15)
LARGE = Budget("large", 768, 25)
SMALL_PIXELS = 13_000_000
WAIT_SECONDS = 30
BLUR_SIDE = 20


def main(file: IO[bytes], output: IO[bytes], crop: list[int]) -> None:
    _keep_within(WEBP_HEADER if is_webp(file) else HEADER)
    budget = SMALL if count_pixels(file) <= SMALL_PIXELS else LARGE
    with _turn(budget):
        _keep_within(budget)
        image, extension = decode(file)
        if crop:
            image = ImageOps.fit(image, (crop[0], crop[1]), Image.Resampling.LANCZOS)
            preview, blur = b"", ""
        else:
            small = image.resize(preview_size(*image.size), Image.Resampling.LANCZOS)
            preview, blur = _encode(small, extension), _blurhash(small)
        full = _encode(image, extension)
    output.write(json.dumps([extension, *image.size, blur, len(full)]).encode() + b"\n")
    output.writelines([full, preview])


def _keep_within(budget: Budget) -> None:
    signal.setitimer(signal.ITIMER_PROF, budget.cpu_seconds)
    if sys.platform == "linux":  # macOS does not count mapped memory against this limit.
        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (budget.megabytes << 20, ceiling))


@contextmanager
def _turn(budget: Budget) -> Iterator[None]:
    """A lock on a file, which all web processes share and a killed process lets go."""
    path = Path(tempfile.gettempdir(), f"socialgraph-{os.getuid()}-{budget.name}-image.lock")
    with path.open("a") as lock:
        signal.alarm(WAIT_SECONDS)
        fcntl.flock(lock, fcntl.LOCK_EX)
        signal.alarm(0)
        yield


def _encode(image: Image.Image, extension: str) -> bytes:
    output = io.BytesIO()
    image.save(output, extension, quality=85)
    return output.getvalue()


def _blurhash(image: Image.Image) -> str:
    """A few characters, from which a blurred stand-in is drawn while the image loads."""
    tiny = image.resize((BLUR_SIDE, BLUR_SIDE)).convert("RGB")
    rows = [[tiny.getpixel((x, y)) for x in range(BLUR_SIDE)] for y in range(BLUR_SIDE)]
    return str(blurhash.encode(rows))


def _fault_of(error: Exception) -> int | None:
    """`None` for a failure that is not the image's."""
    match error:
        case Faulty():
            return error.fault
        case UnidentifiedImageError():
            return Fault.UNKNOWN_FORMAT
        case Image.DecompressionBombError():  # Found only while decoding.
            return Fault.TOO_MANY_PIXELS
        case MemoryError():
            return Fault.TOO_COSTLY
        case RuntimeError() if str(error).startswith("Memory allocation error"):  # libheif's.
            return Fault.TOO_COSTLY
        # Each decoder has its own. With a number, an `OSError` is the system's.
        case OSError(errno=None) | ValueError() | SyntaxError() | EOFError() | RuntimeError():
            return Fault.DAMAGED
    return None


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # They concern the upload, not whoever reads the log.
    try:
        main(sys.stdin.buffer, sys.stdout.buffer, list(map(int, sys.argv[1:])))
    except Exception as error:
        if (fault := _fault_of(error)) is None:
            raise
        sys.exit(fault)
