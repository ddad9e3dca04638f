"""The limits and sizes of clips. `processing` does the work."""

from enum import IntEnum
from math import sqrt

# FFmpeg's names. None of these can name another file or an address, as a playlist does.
FORMATS = ("mov", "matroska", "gif", "mp3", "ogg", "wav", "flac", "aac")
MIME_TYPES = (
    *("video/mp4", "video/quicktime", "video/webm", "video/x-matroska"),
    *("audio/mp4", "audio/x-m4a", "audio/mpeg", "audio/ogg", "audio/webm"),
    *("audio/wav", "audio/x-wav", "audio/flac", "audio/aac"),
)
MAX_BYTES = 150 * 1024 * 1024
MAX_PIXELS = 4_096 * 2_304
MAX_VIDEO_SECONDS, MAX_AUDIO_SECONDS = 10 * 60, 2 * 60 * 60
STORED_PIXELS = 1_280 * 720
STORED_FRAME_RATE = 60
# What one conversion may use.
CPU_SECONDS, MEGABYTES = 30 * 60, 1_536


class Fault(IntEnum):
    """Why a clip cannot be used. Each is an exit status of `converter`, and rows store it."""

    UNKNOWN_FORMAT = 10
    DAMAGED = 11
    TOO_MANY_PIXELS = 13
    TOO_LONG = 15
    TOO_COSTLY = 16
    TOO_LARGE = 17


def stored_size(width: float, height: float) -> tuple[int, int]:
    """H.264's sides are even."""
    scale = min(sqrt(STORED_PIXELS / (width * height)), 1)
    return max(round(width * scale / 2) * 2, 2), max(round(height * scale / 2) * 2, 2)
