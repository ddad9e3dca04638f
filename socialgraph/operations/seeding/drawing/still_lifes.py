"""Pictures of things, close up."""

from math import hypot, sqrt
from random import Random

from socialgraph.operations.seeding.drawing.canvas import Canvas, arc, around, curve, mix
from socialgraph.operations.seeding.drawing.objects import CREAM, INK, bee, bicycle

SHADOW = "#2b2a3826"


def honeycomb() -> Canvas:
    canvas, random, side = Canvas(600, 340, "#fbd985"), Random(1), 30
    for row in range(9):
        for column in range(13):
            x, y = (column + row % 2 / 2) * side * sqrt(3), row * side * 1.5
            is_capped = hypot(x - 40, y - 10) + random.uniform(-60, 60) < 230
            honey = mix("#f5a91f", "#c4660f", random.random())
            colour = mix("#fff0bd", "#f7d070", random.random() / 2) if is_capped else honey
            corners = around(x, y, side - 4, range(30, 390, 60))
            canvas.shape(corners, mix(colour, "#8a4a0c", 0.22))
            canvas.shape(around(x, y + 1.5, side - 6, range(30, 390, 60)), colour)
            if not is_capped:
                canvas.line(arc(x, y + 1, 15, 15, 200, 250), mix(honey, CREAM, 0.6), 3)
    bee(canvas, 390, 190, 1.45)
    bee(canvas, 170, 262, 0.85)
    return canvas


def bicycle_as_found() -> Canvas:
    canvas = Canvas(480, 360, "#a8977f")
    for plank, x in enumerate(range(0, 480, 48)):
        canvas.box((x, 0, x + 46, 300), ("#c2b196", "#bcaa8e", "#c7b79e")[plank % 3])
    canvas.box((0, 288, 480, 360), "#7d6d5c")
    canvas.shape([(330, 0), (440, 0), (300, 360), (90, 360)], "#fff3d022")
    for end in around(0, 0, 96, range(6, 90, 19)):
        canvas.line([(0, 0), end], "#efe8da", 1)
    for radius in (28, 52, 78):
        canvas.line(around(0, 0, radius, range(6, 90, 19)), "#efe8da", 1)
    canvas.oval(240, 308, 196, 9, SHADOW)
    bicycle(canvas, 240, 230, 1, paint="#94502c", metal="#6b5c4e")
    return canvas


def bicycle_restored() -> Canvas:
    canvas = Canvas(480, 360, "#bfe0d8")
    canvas.disc(240, 176, 146, "#e2f2e9")
    canvas.box((0, 288, 480, 360), "#efd9b0")
    canvas.oval(240, 308, 196, 9, SHADOW)
    bicycle(canvas, 240, 230, 1, paint="#d9553f", metal="#8497a3")
    for x, y, size in ((354, 62, 13), (376, 86, 7), (118, 92, 9)):
        tips = around(x, y, size, range(0, 360, 90))
        dents = around(x, y, size / 3, range(45, 360, 90))
        canvas.shape([point for two in zip(tips, dents, strict=True) for point in two], "#f2b632")
    return canvas


def bowl(glaze: str, drips: str, wall: str) -> Canvas:
    canvas, random = Canvas(400, 300, wall), Random(glaze)
    canvas.box((0, 206, 400, 300), mix(wall, "#9a7550", 0.45))
    canvas.oval(208, 246, 104, 11, SHADOW)
    canvas.box((160, 216, 240, 246), "#b98560", 6)
    canvas.shape(arc(200, 108, 126, 122, 0, 180), glaze)
    for x in range(101, 301, 18):
        length = random.uniform(30, 72) - abs(x - 200) / 5
        canvas.line([(x, 110), (x, 116 + length)], drips, 13)
    canvas.shape(arc(200, 108, 126, 42, 0, 180), drips)
    for across, down in arc(200, 130, 84, 80, 35, 145)[::2]:
        canvas.disc(across + random.uniform(-5, 5), down - random.uniform(-6, 16), 1.2, drips)
    canvas.oval(200, 108, 126, 25, mix(drips, CREAM, 0.5))
    canvas.oval(200, 108, 119, 20, mix(glaze, INK, 0.3))
    canvas.oval(200, 115, 92, 13, mix(glaze, INK, 0.1))
    return canvas


def signed_plate() -> Canvas:
    canvas = Canvas(400, 300, "#7f9fa8")
    canvas.disc(206, 157, 124, SHADOW)
    canvas.disc(200, 150, 124, "#f8f0e0")
    canvas.ring(200, 150, 117, "#31558c", 4)
    canvas.disc(200, 150, 88, "#eee2cb")
    for x, y in ((174, 182), (228, 128)):
        canvas.oval(x, y, 16, 13, "#9a6a48")
        for toe in around(x, y, 24, range(220, 350, 40)):
            canvas.disc(*toe, 6.5, "#9a6a48")
    return canvas


def loaves() -> Canvas:
    canvas = Canvas(600, 340, "#2f5257")
    for row, y in enumerate(range(0, 240, 40)):
        for x in range(-40 * (row % 2), 600, 80):
            canvas.box((x + 2, y + 2, x + 78, y + 38), "#386066", 3)
    canvas.box((0, 240, 600, 340), "#ecd9b8")
    canvas.box((36, 262, 564, 292), "#8a5a38", 12)
    canvas.box((36, 246, 564, 282), "#b07c4f", 12)
    for x, across, down, crust in (
        (140, 88, 92, "#b8692c"),
        (460, 88, 84, "#9c5526"),
        (300, 104, 112, "#d48a3c"),
    ):
        base = 258 if x == 300 else 246
        canvas.oval(x, base + 8, across + 4, 12, SHADOW)
        canvas.oval(x, base - 4, across, 18, mix(crust, INK, 0.2))
        canvas.shape(arc(x, base - 4, across, down, 180, 360), crust)
        canvas.shape(arc(x - 6, base - down * 0.56, across * 0.7, down * 0.38), "#fff3d024")
        for cut in (-0.42, 0, 0.42):
            middle = base - down * (0.6 - abs(cut) / 5)
            canvas.shape(arc(x + cut * across, middle, 7, down * 0.28, tilt=28), "#fbe6b8")
    for x in (268, 300, 332):
        canvas.line(curve((x, 122), (x - 7, 102), (x + 6, 80), (x, 60)), "#8fadac", 4)
    return canvas


def books() -> Canvas:
    canvas, random, x = Canvas(600, 340, "#f3e4c8"), Random(5), 44.0
    blues = ["#27446e", "#3a6ea5", "#6c9bc9", "#1f3554", "#4f84b5", "#93b7d8"]
    for place in range(12):
        is_the_one = place == 8
        width, top = random.uniform(25, 38), random.uniform(84, 140)
        colour, lift = ("#3f9463", 34) if is_the_one else (blues[place % len(blues)], 0)
        canvas.box((x, top - lift, x + width, 282 - lift), colour, 3)
        for y in (top + 14 - lift, top + 21 - lift, 262 - lift):
            canvas.box((x, y, x + width, y + 2.5), "#f2d58a")
        if place % 3 != 1:
            canvas.box((x + 7, top + 42 - lift, x + width - 7, top + 86 - lift), "#fffaf0c8", 2)
        x += width + 2
    for tilt in (-48, -24, 0, 24, 48):
        leaf = arc(530 + tilt * 0.7, 196 + abs(tilt) * 0.4, 10, 40, tilt=tilt)
        canvas.shape(leaf, "#5c9a74" if tilt % 48 else "#3d7f57")
    canvas.shape([(500, 232), (560, 232), (552, 282), (508, 282)], "#cf6f4c")
    canvas.box((496, 226, 564, 240), "#dd8460", 3)
    canvas.box((20, 296, 580, 306), SHADOW, 3)
    canvas.box((16, 282, 584, 298), "#8a5a38", 3)
    return canvas
