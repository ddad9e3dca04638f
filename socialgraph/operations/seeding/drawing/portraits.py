"""Avatars: a head and shoulders, put together from a few parts."""

from collections.abc import Callable
from dataclasses import dataclass

from socialgraph.operations.seeding.drawing.canvas import Canvas, arc, around, curve, mix

INK, WHITE, GOLD = "#2b2230", "#fffaf0", "#f2b632"


@dataclass(frozen=True)
class Look:
    ground: str
    skin: str
    hair: str
    shirt: str
    parts: tuple[str, ...]
    """Names from `BEHIND` and `IN_FRONT`, in the order of drawing."""
    hat: str = WHITE


def portrait(look: Look) -> Canvas:
    canvas = Canvas(200, 200, look.ground)
    for part in look.parts:
        if part in BEHIND:
            BEHIND[part](canvas, look)
    _head_and_shoulders(canvas, look)
    for part in look.parts:
        if part not in BEHIND:
            IN_FRONT[part](canvas, look)
    _features(canvas, look)
    return canvas


def _head_and_shoulders(canvas: Canvas, look: Look) -> None:
    shade = mix(look.skin, "#5a2a1a", 0.2)
    canvas.oval(100, 212, 76, 56, look.shirt)
    canvas.shape(arc(100, 158, 24, 23, 0, 180), mix(look.shirt, WHITE, 0.4))
    canvas.box((84, 125, 116, 174), shade, 16)
    for x in (58, 142):
        canvas.oval(x, 104, 8, 10, shade)
    canvas.oval(100, 98, 42, 49, look.skin)
    for x in (74, 126):
        canvas.oval(x, 115, 8, 6, "#e8605040")


def _features(canvas: Canvas, look: Look) -> None:
    for x in (83, 117):
        canvas.oval(x, 100, 4, 4.8, INK)
        canvas.disc(x + 1.3, 98.3, 1.3, WHITE)
        canvas.line(arc(x, 90, 8, 5, 220, 320), mix(look.hair, INK, 0.4), 2.6)
    canvas.line(arc(100, 110, 5, 4, 30, 150), mix(look.skin, "#3a1408", 0.4), 2.2)
    canvas.shape(arc(100, 122, 13, 11, 0, 180), "#7a2c34")
    canvas.shape(arc(100, 123, 10.5, 4.5, 0, 180), WHITE)


def _curls(canvas: Canvas, look: Look) -> None:
    for x, y in around(100, 82, 46, range(150, 400, 24)):
        canvas.disc(x, y, 21, look.hair)
    canvas.disc(100, 82, 46, look.hair)


def _long_hair(canvas: Canvas, look: Look) -> None:
    canvas.box((46, 38, 154, 215), look.hair, 54)


def _bob(canvas: Canvas, look: Look) -> None:
    canvas.shape(arc(100, 96, 55, 58, 180, 360), look.hair)
    canvas.box((45, 76, 155, 148), look.hair, 18)


def _bun(canvas: Canvas, look: Look) -> None:
    canvas.disc(100, 36, 21, mix(look.hair, INK, 0.15))


def _crop(canvas: Canvas, look: Look) -> None:
    hairline = curve((143, 98), (133, 76), (118, 68), (82, 68), (67, 76), (57, 98))
    canvas.shape(arc(100, 92, 45, 51, 175, 365) + hairline, look.hair)


def _parting(canvas: Canvas, look: Look) -> None:
    right, left = curve((144, 104), (132, 82), (112, 62)), curve((112, 62), (76, 80), (56, 102))
    canvas.shape(arc(100, 94, 47, 53, 170, 370) + right + left, look.hair)


def _fringe(canvas: Canvas, look: Look) -> None:
    edge = curve((147, 110), (137, 81), (100, 78), (63, 81), (53, 110))
    canvas.shape(arc(100, 94, 49, 53, 165, 375) + edge, look.hair)


def _tufts(canvas: Canvas, look: Look) -> None:
    for x, y in around(100, 90, 39, range(204, 340, 22)):
        canvas.disc(x, y, 14, look.hair)


def _beard(canvas: Canvas, look: Look) -> None:
    cheeks = curve((57, 102), (70, 120), (100, 116), (130, 120), (143, 102))
    canvas.shape(arc(100, 102, 43, 53, 0, 180) + cheeks, look.hair)


def _moustache(canvas: Canvas, look: Look) -> None:
    for x, tilt in ((90, -14), (110, 14)):
        canvas.shape(arc(x, 119, 12, 4.5, tilt=tilt), look.hair)


def _glasses(canvas: Canvas, look: Look) -> None:
    for x in (82, 118):
        canvas.disc(x, 101, 13, "#ffffff38")
        canvas.ring(x, 101, 14.5, INK, 2.6)
    canvas.line([(96, 99), (104, 99)], INK, 2.4)


def _earrings(canvas: Canvas, look: Look) -> None:
    for x in (57, 143):
        canvas.ring(x, 120, 8, GOLD, 3)


def _cap(canvas: Canvas, look: Look) -> None:
    canvas.shape(arc(100, 74, 45, 38, 180, 360), look.hat)
    canvas.box((93, 36, 107, 74), WHITE)
    canvas.shape(arc(100, 71, 50, 10), mix(look.hat, INK, 0.3))


def _woolly_hat(canvas: Canvas, look: Look) -> None:
    canvas.disc(100, 27, 11, WHITE)
    canvas.shape(arc(100, 70, 45, 38, 180, 360), look.hat)
    canvas.box((52, 61, 148, 80), mix(look.hat, INK, 0.2), 8)


def _bakers_hat(canvas: Canvas, look: Look) -> None:
    for x, y in ((70, 42), (100, 33), (130, 42)):
        canvas.disc(x, y, 22, look.hat)
    canvas.box((62, 50, 138, 72), mix(look.hat, "#b9a58c", 0.25), 5)


def _headscarf(canvas: Canvas, look: Look) -> None:
    canvas.shape(arc(100, 100, 56, 63) + arc(100, 103, 37, 42), look.hat)
    canvas.shape(arc(100, 152, 52, 34, -15, 195) + arc(100, 132, 44, 16, 165, 15), look.hat)
    canvas.line(arc(100, 142, 42, 28, 25, 140), mix(look.hat, INK, 0.2), 2.5)


Part = Callable[[Canvas, Look], None]
BEHIND: dict[str, Part] = {"curls": _curls, "long hair": _long_hair, "bob": _bob, "bun": _bun}
IN_FRONT: dict[str, Part] = {
    "crop": _crop,
    "parting": _parting,
    "fringe": _fringe,
    "tufts": _tufts,
    "beard": _beard,
    "moustache": _moustache,
    "glasses": _glasses,
    "earrings": _earrings,
    "cap": _cap,
    "woolly hat": _woolly_hat,
    "baker's hat": _bakers_hat,
    "headscarf": _headscarf,
}
