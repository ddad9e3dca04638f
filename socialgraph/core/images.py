"""The limits and sizes of images. `pixels` does the work."""

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "HEIF")
MAX_BYTES = 40 * 1024 * 1024
MAX_PIXELS = 65_000_000
LONGEST_SIDE = 2_560
PREVIEW_SIDE = 800


def fitted(width: int, height: int, side: int) -> tuple[int, int]:
    scale = min(side / max(width, height), 1)
    return max(round(width * scale), 1), max(round(height * scale), 1)
