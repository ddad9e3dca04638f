"""Things that stand in more than one picture. Each is drawn round a point, at a scale."""

from socialgraph.operations.seeding.drawing.canvas import Canvas, Point, arc, around, curve

INK, CREAM = "#2b2a38", "#fffaf0"


def bee(canvas: Canvas, x: float, y: float, scale: float) -> None:
    def oval(dx: float, dy: float, across: float, down: float, colour: str, tilt: int = 0) -> None:
        outline = arc(x + dx * scale, y + dy * scale, across * scale, down * scale, tilt=tilt)
        canvas.shape(outline, colour)

    oval(-12, -30, 13, 25, "#ffffffc8", -28)
    oval(9, -31, 12, 23, "#ffffffe8", 14)
    oval(-34, 0, 9, 3, INK)
    oval(0, 0, 35, 24, INK)
    oval(0, 0, 33, 22, "#ffd23f")
    oval(-14, 0, 5.5, 21, INK)
    oval(6, 0, 5.5, 23, INK)
    oval(34, -2, 15, 15, INK)
    oval(44, -22, 1.5, 11, INK, 28)
    oval(39, -5, 3, 3, CREAM)


def bicycle(canvas: Canvas, x: float, y: float, scale: float, *, paint: str, metal: str) -> None:
    """The point is midway between the hubs."""

    def line(points: list[Point], colour: str, width: float) -> None:
        canvas.line([(x + dx * scale, y + dy * scale) for dx, dy in points], colour, width * scale)

    rear, front, crank, seat, head = (-118, 0), (118, 0), (-22, 10), (-58, -112), (76, -116)
    for hub in (rear, front):
        for end in around(*hub, 70, range(0, 360, 20)):
            line([hub, end], metal, 1.2)
        canvas.ring(x + hub[0] * scale, y, 78 * scale, INK, 8 * scale)
        canvas.ring(x + hub[0] * scale, y, 71 * scale, metal, 4 * scale)
        line(arc(*hub, 85, 85, 185, 305), metal, 4)
    line([(-118, -8), (-22, -8)], INK, 2)
    line([(-118, 8), (-22, 28)], INK, 2)
    line([seat, (-65, -136)], metal, 5)
    line([head, (70, -140), (94, -142)], metal, 5)
    line(arc(96, -125, 18, 17, -90, 100), "#7a4a2e", 6)
    line([seat, rear, crank, seat, head, (82, -94), crank], paint, 7)
    line(curve((82, -94), (102, -26), front), paint, 6)
    line([(-88, -141), (-70, -139), (-44, -139)], "#7a4a2e", 9)
    line([(80, -149), (82, -149)], "#f2b632", 10)
    line(arc(*crank, 16, 16), metal, 5)
    line([crank, (-4, 40)], metal, 5)
    line([(-14, 41), (8, 41)], INK, 5)
    for hub in (rear, front):
        line([hub, hub], metal, 10)
