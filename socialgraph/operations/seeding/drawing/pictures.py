"""Every picture, by the name that the demo's files use."""

from collections.abc import Callable
from functools import partial

from socialgraph.operations.seeding.drawing import landscapes, still_lifes
from socialgraph.operations.seeding.drawing.canvas import Canvas

PICTURES: dict[str, Callable[[], Canvas]] = {
    "coast_road": landscapes.coast_road,
    "dish": landscapes.dish,
    "ferry": landscapes.ferry,
    "meadow": landscapes.meadow,
    "sunset": landscapes.sunset,
    "bicycle_as_found": still_lifes.bicycle_as_found,
    "bicycle_restored": still_lifes.bicycle_restored,
    "blue_bowl": partial(still_lifes.bowl, "#31558c", "#c5dbe8", "#f1e3cd"),
    "green_bowl": partial(still_lifes.bowl, "#7fb09b", "#f5efd9", "#e9c9b4"),
    "red_bowl": partial(still_lifes.bowl, "#b8503a", "#f0c583", "#d5e0d5"),
    "books": still_lifes.books,
    "honeycomb": still_lifes.honeycomb,
    "loaves": still_lifes.loaves,
    "signed_plate": still_lifes.signed_plate,
}
