"""Flat shapes with smooth edges."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import pairwise
from math import cos, radians, sin

from PIL import Image, ImageColor, ImageDraw

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

# ImageDraw has no antialiasing, so all is drawn this much larger, and then shrunk.
OVERSAMPLING = 3
CURVE_STEPS = 16


class Canvas:
    """A picture whose units are `zoom` pixels each. A colour may end in two digits of opacity."""

    def __init__(self, width: int, height: int, *sky: str, zoom: int = 2) -> None:
        """The ground fades from the first colour of `sky`, at the top, to the last."""
        self.width, self.height, self._scale = width, height, zoom * OVERSAMPLING
        self._image = Image.new("RGB", (width * self._scale, height * self._scale), sky[0])
        self._draw = ImageDraw.Draw(self._image, "RGBA")
        if len(sky) > 1:
            self.fade(0, height, *sky)

    def fade(self, top: int, bottom: int, *colours: str) -> None:
        for y in range(top, bottom):
            band, share = divmod((y - top) / (bottom - top) * (len(colours) - 1), 1)
            colour = mix(colours[int(band)], colours[int(band) + 1], share)
            self.box((0, y, self.width, y + 1), colour)

    def box(self, box: Box, colour: str, radius: float = 0) -> None:
        corners = [round(each * self._scale) for each in box]
        self._draw.rounded_rectangle(corners, round(radius * self._scale), colour)

    def oval(self, x: float, y: float, across: float, down: float, colour: str) -> None:
        """`across` and `down` are its two radii."""
        self._draw.ellipse(self._scaled([(x - across, y - down), (x + across, y + down)]), colour)

    def disc(self, x: float, y: float, radius: float, colour: str) -> None:
        self.oval(x, y, radius, radius, colour)

    def ring(self, x: float, y: float, radius: float, colour: str, width: float) -> None:
        corners = self._scaled([(x - radius, y - radius), (x + radius, y + radius)])
        self._draw.ellipse(corners, outline=colour, width=round(width * self._scale))

    def shape(self, points: Sequence[Point], colour: str) -> None:
        self._draw.polygon(self._scaled(points), colour)

    def line(self, points: Sequence[Point], colour: str, width: float) -> None:
        """With round ends and joints, which overlap: so the colour must be opaque."""
        self._draw.line(self._scaled(points), colour, round(width * self._scale))
        for x, y in points:
            self.disc(x, y, width / 2, colour)

    def hills(self, heights: Sequence[float], colour: str) -> None:
        """Fill all below a skyline that passes through these heights, from left to right."""
        step = self.width / (len(heights) - 1)
        skyline = curve(*((place * step, y) for place, y in enumerate(heights)))
        self.shape([*skyline, (self.width, self.height), (0, self.height)], colour)

    def as_file(self) -> BytesIO:
        file = BytesIO()
        self._image.reduce(OVERSAMPLING).save(file, "png", compress_level=1)
        file.seek(0)
        return file

    def as_pan(self, frames: int = 12) -> BytesIO:
        """A GIF that drifts across it and back."""
        image, file = self._image.resize((self.width, self.height)).quantize(), BytesIO()
        width, step = self.width - 3 * frames, [*range(frames), *range(frames, 0, -1)]
        first, *rest = (image.crop((3 * n, 0, 3 * n + width, self.height)) for n in step)
        first.save(file, "gif", save_all=True, append_images=rest, duration=100, optimize=False)
        return file

    def _scaled(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self._scale, y * self._scale) for x, y in points]


def mix(one: str, other: str, share: float) -> str:
    """The colour that lies this share of the way from one to the other."""
    channels = zip(ImageColor.getrgb(one), ImageColor.getrgb(other), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in channels)


def arc(
    x: float, y: float, across: float, down: float, start: int = 0, end: int = 360, tilt: float = 0
) -> list[Point]:
    """Points on an ellipse. Angles are in degrees, clockwise from three o'clock."""
    angles = (radians(start + (end - start) * step / 48) for step in range(49))
    level = ((across * cos(angle), down * sin(angle)) for angle in angles)
    c, s = cos(radians(tilt)), sin(radians(tilt))
    return [(x + dx * c - dy * s, y + dx * s + dy * c) for dx, dy in level]


def around(x: float, y: float, radius: float, degrees: range) -> list[Point]:
    return [(x + radius * cos(radians(a)), y + radius * sin(radians(a))) for a in degrees]


def curve(*points: Point) -> list[Point]:
    """A smooth path through these points."""
    xs, ys = zip(*points, strict=True)
    return list(zip(_spline(xs), _spline(ys), strict=True))


def _spline(values: Sequence[float]) -> Iterator[float]:
    """Catmull-Rom's: the slope at each value is that between its neighbours."""
    padded = [values[0], *values, values[-1]]
    slopes = [(after - before) / 2 for before, after in zip(padded, padded[2:], strict=False)]
    for (a, slope_a), (b, slope_b) in pairwise(zip(values, slopes, strict=True)):
        for t in (step / CURVE_STEPS for step in range(CURVE_STEPS)):
            eased = a + (b - a) * t * t * (3 - 2 * t)
            yield eased + t * (1 - t) * (slope_a * (1 - t) - slope_b * t)
    yield values[-1]
