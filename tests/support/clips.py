"""Video and audio as phones and programs save them."""

import io
import math
import struct
from fractions import Fraction
from functools import cache

import av
from PIL import Image

from tests.support.images import picture

PLACE = "+48.8577+002.2950/"
RATE = 48_000


@cache
def clip(
    codec="libx264",
    format="mov",
    *,
    size=(64, 48),
    turn=0,
    seconds=1,
    sound="aac",
    rate=10,
    **color,
):
    """Stored with a red top left quarter, to be shown turned by `turn` degrees anticlockwise."""
    file = io.BytesIO()
    options = {"movflags": "use_metadata_tags"} if format in ("mov", "mp4") else {}
    with av.open(file, "w", format, options=options) as target:
        target.metadata.update({"location": PLACE, "com.apple.quicktime.location.ISO6709": PLACE})
        audio = sound and target.add_stream(sound, RATE, layout="mono")
        if codec:
            video = target.add_stream(codec, rate, {"x265-params": "log-level=none"})
            video.width, video.height = size
            video.metadata["title"] = PLACE
            for name, value in color.items():
                setattr(video.codec_context, name, value)
            if turn:
                video.set_display_rotation(turn)
            image = Image.open(io.BytesIO(picture(size, "PNG")))
            for number in range(int(seconds * rate)):
                frame = av.VideoFrame.from_image(image)
                frame.pts, frame.time_base = number, 1 / Fraction(rate)
                target.mux(video.encode(frame))
            target.mux(video.encode(None))
        if audio:
            target.mux([*audio.encode(_tone(seconds)), *audio.encode(None)])
    return file.getvalue()


def _tone(seconds):
    levels = [int(9_000 * math.sin(n / 17)) for n in range(int(RATE * seconds))]
    frame = av.AudioFrame("s16", "mono", len(levels))
    frame.planes[0].update(struct.pack(f"<{len(levels)}h", *levels))
    frame.sample_rate, frame.pts, frame.time_base = RATE, 0, Fraction(1, RATE)
    return frame


def animation(format="GIF"):
    first = Image.open(io.BytesIO(picture((65, 47), "PNG")))
    second, file = first.copy(), io.BytesIO()
    second.paste("green", (50, 40, 65, 47))
    first.save(file, format, save_all=True, append_images=[second], duration=400, loop=0)
    return file.getvalue()


def red_corner(image):
    """Which corner of a frame is red."""
    width, height = image.size
    corners = {
        f"{row} {column}": (x * width // 4, y * height // 4)
        for row, y in (("top", 1), ("bottom", 3))
        for column, x in (("left", 1), ("right", 3))
    }
    return max(corners, key=lambda name: image.convert("RGB").getpixel(corners[name])[0])
