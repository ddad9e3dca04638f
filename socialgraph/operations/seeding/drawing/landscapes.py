"""Pictures out of doors."""

from random import Random

from socialgraph.operations.seeding.drawing.canvas import Canvas, arc, curve, mix
from socialgraph.operations.seeding.drawing.objects import CREAM, INK, bee, bicycle


def sunset() -> Canvas:
    canvas, random = Canvas(600, 340, "#4b3a78", "#d9667b", "#ffc478", "#ffc478"), Random(1)
    for radius, colour in ((110, "#ffe9b01c"), (76, "#ffe9b030"), (46, "#fff0c2")):
        canvas.disc(372, 186, radius, colour)
    for x, y, length in ((50, 70, 150), (110, 88, 130), (430, 104, 140), (400, 56, 90)):
        canvas.box((x, y, x + length, y + 9), "#ffd0b060", 4)
    canvas.hills([172, 146, 190, 176, 214, 200, 160, 182], "#b85c7c")
    canvas.hills([196, 214, 204, 236, 232, 214, 196], "#7d4574")
    canvas.fade(236, 340, "#f0a078", "#5c3f7c")
    for y in range(243, 320, 9):
        half, middle = random.uniform(14, 48), 372 + random.uniform(-10, 10)
        canvas.box((middle - half, y, middle + half, y + 3), "#fff0c2b0", 1)
    canvas.hills([282, 296, 336, 356, 350, 326], "#2e2347")
    for x in range(18, 130, 11):
        top = random.uniform(222, 268)
        canvas.line(curve((x, 310), (x + 2, top + 24), (x + 8, top)), "#2e2347", 1.8)
        canvas.shape(arc(x + 8, top, 3, 9, tilt=16), "#2e2347")
    for x, y in ((236, 122), (262, 108), (280, 130)):
        _bird(canvas, x, y, "#3d2b55")
    return canvas


def dish() -> Canvas:
    canvas, random = Canvas(600, 340, "#0d1433", "#23346b", "#6b68a6"), Random(2)
    for _ in range(170):
        x, y, radius = random.uniform(0, 600), random.uniform(0, 270), random.uniform(0.4, 1.3)
        canvas.disc(x, y, radius, random.choice(["#ffffffe0", "#ffffff80", "#ffe2a8c0"]))
    for radius, colour in ((17, "#ffe9b018"), (10, "#ffe9b040"), (5, "#fff3d0")):
        canvas.disc(486, 96, radius, colour)
    canvas.hills([262, 246, 270, 258, 236, 256], "#27305e")
    for leg in ([(170, 305), (206, 190), (242, 305)], [(180, 272), (224, 246), (188, 246)]):
        canvas.line(leg, "#8792bf", 5)
    canvas.line([(180, 272), (232, 272)], "#8792bf", 5)
    canvas.disc(206, 194, 15, "#6d78a8")
    canvas.shape(arc(232, 146, 104, 58, 0, 180, tilt=32), "#a5afd6")
    canvas.shape(arc(232, 146, 104, 24, tilt=32), "#eef0fb")
    canvas.shape(arc(232, 147, 92, 17, tilt=32), "#d2d8f0")
    for foot in ((160, 101), (304, 191), (228, 154)):
        canvas.line([foot, (272, 82)], "#eef0fb", 2.4)
    canvas.disc(272, 82, 6, "#f0806c")
    canvas.hills([304, 294, 298, 308, 298, 306], "#111733")
    canvas.box((400, 276, 456, 308), "#111733")
    canvas.shape([(392, 278), (428, 256), (464, 278)], "#111733")
    for x in (411, 433):
        canvas.box((x, 283, x + 12, 295), "#ffd27a", 1)
    return canvas


def ferry() -> Canvas:
    canvas, random = Canvas(600, 340, "#7fc0d8", "#c9e4e4", "#fdf0d8"), Random(3)
    canvas.disc(96, 74, 28, "#fff6d6")
    _cloud(canvas, 150, 84)
    _cloud(canvas, 470, 56)
    canvas.hills([168, 140, 176, 184, 150, 128, 160], "#a3c4c0")
    canvas.hills([184, 196, 214, 214, 200, 170, 166], "#6fa39b")
    canvas.shape([(538, 170), (542, 126), (552, 126), (556, 170)], CREAM)
    canvas.box((540, 142, 554, 151), "#d9553f")
    canvas.shape([(538, 127), (547, 113), (556, 127)], "#d9553f")
    canvas.fade(204, 340, "#58aab8", "#1c5f80")
    for _ in range(46):
        x, y = random.uniform(-20, 600), random.uniform(212, 336)
        canvas.box((x, y, x + random.uniform(14, 42), y + 2), "#ffffff38", 1)
    canvas.shape([(238, 150), (234, 110), (262, 110), (270, 150)], "#d9553f")
    canvas.shape([(234, 117), (233, 106), (261, 106), (263, 117)], INK)
    canvas.line([(330, 140), (330, 100)], INK, 2)
    canvas.shape([(329, 100), (308, 106), (329, 113)], "#f2b632")
    canvas.box((214, 140, 358, 176), "#ffffff", 7)
    canvas.box((172, 168, 388, 216), "#fffdf7", 7)
    for x in range(284, 345, 22):
        canvas.box((x, 148, x + 17, 161), "#2d6480", 3)
    for x in range(186, 370, 24):
        canvas.box((x, 179, x + 16, 194), "#2d6480", 3)
    canvas.shape([(142, 206), (380, 206), (440, 194), (408, 248), (158, 248)], "#1f3554")
    canvas.shape([(154, 237), (414, 237), (408, 248), (158, 248)], "#d9553f")
    canvas.line([(96, 249), (424, 249)], "#e6f6f7", 4)
    canvas.line([(60, 258), (190, 258)], "#b5dde3", 3)
    for x, y in ((356, 304), (452, 290)):
        _porpoise(canvas, x, y)
    for x, y in ((392, 92), (416, 108)):
        _bird(canvas, x, y, "#49657a")
    return canvas


def meadow() -> Canvas:
    canvas, random = Canvas(750, 250, "#bfe3dd", "#fdf0c8", "#fdf0c8"), Random(4)
    canvas.disc(640, 66, 32, "#ffd873")
    _cloud(canvas, 150, 56)
    canvas.hills([130, 108, 138, 120, 142, 116], "#b5d19a")
    canvas.hills([160, 172, 150, 162, 156], "#86b878")
    canvas.hills([204, 190, 196, 186, 198], "#569a68")
    for x, colour in ((390, "#f2b632"), (470, CREAM), (550, "#e8836a")):
        for leg in (x - 20, x + 15):
            canvas.box((leg, 190, leg + 5, 208), "#6b4a35")
        for y in (134, 154, 174):
            canvas.box((x - 26, y, x + 26, y + 20), mix(colour, INK, 0.2), 2)
            canvas.box((x - 26, y, x + 26, y + 18), colour, 2)
        canvas.shape([(x - 34, 136), (x, 116), (x + 34, 136)], "#6b4a35")
        canvas.box((x - 10, 184, x + 10, 188), INK, 2)
    for _ in range(90):
        across, down = random.uniform(0, 750), random.uniform(212, 244)
        canvas.line([(across, down), (across, down + 9)], "#3d7f57", 1.2)
        canvas.disc(across, down, 3.2, random.choice([CREAM, "#ffd873", "#f3a5a0"]))
    for x, y in ((300, 92), (440, 70), (520, 88)):
        bee(canvas, x, y, 0.3)
    return canvas


def coast_road() -> Canvas:
    canvas = Canvas(750, 250, "#8fc4e3", "#fde8cf", "#fde8cf")
    canvas.disc(250, 104, 34, "#fff7dc")
    _cloud(canvas, 90, 56)
    _cloud(canvas, 650, 44)
    canvas.fade(122, 250, "#6db4c6", "#2a7396")
    for x, y, half in ((250, 130, 38), (244, 140, 26), (254, 151, 16)):
        canvas.box((x - half, y, x + half, y + 3), "#fff7dcb0", 1)
    canvas.hills([260, 240, 196, 132, 96, 108], "#93bb8e")
    canvas.hills([204, 194, 200, 176, 162, 150], "#5c9a74")
    canvas.box((0, 212, 750, 250), "#4a5266")
    for x in range(10, 750, 60):
        canvas.box((x, 233, x + 30, 236), CREAM, 1)
    bicycle(canvas, 520, 183, 0.46, paint="#d9553f", metal=CREAM)
    return canvas


def _cloud(canvas: Canvas, x: float, y: float) -> None:
    canvas.box((x - 44, y - 2, x + 48, y + 16), "#ffffff", 9)
    canvas.disc(x - 12, y - 3, 18, "#ffffff")
    canvas.disc(x + 15, y, 13, "#ffffff")


def _bird(canvas: Canvas, x: float, y: float, colour: str) -> None:
    for side in (-1, 1):
        canvas.line(curve((x, y), (x + 4 * side, y - 4), (x + 9 * side, y - 4)), colour, 1.6)


def _porpoise(canvas: Canvas, x: float, y: float) -> None:
    canvas.shape(arc(x, y, 32, 17, 180, 360), "#16324a")
    canvas.shape([(x - 8, y - 14), (x - 10, y - 28), (x + 9, y - 14)], "#16324a")
    canvas.line([(x - 38, y), (x + 38, y)], "#cfebee", 3)
