"""Images as the reads see them, and their addresses."""

from typing import Literal, Self

import msgspec

from core.images.limits import preview_size
from feeds.models import Image

Size = Literal["full", "preview"]
SIZES: tuple[Size, ...] = ("full", "preview")


class CachedImage(msgspec.Struct, frozen=True):
    id: int
    name: str
    width: int
    height: int
    description: str
    focus: tuple[float, ...]
    """Its x and y, each from -1 to 1, or nothing."""
    blurhash: str

    @classmethod
    def of(cls, row: Image) -> Self:
        focus = tuple(row.focus)
        return cls(row.pk, row.name, row.width, row.height, row.description, focus, row.blurhash)

    @property
    def preview_size(self) -> tuple[int, int]:
        return preview_size(self.width, self.height)

    @property
    def focus_classes(self) -> str:
        """The sides that a crop keeps. The pages' policy allows no inline style."""
        x, y = self.focus or (0, 0)
        leanings = {"to-left": -x, "to-right": x, "to-top": y, "to-bottom": -y}
        return " ".join(name for name, leaning in leanings.items() if leaning > 1 / 3)

    @property
    def address(self) -> str:
        """The full image's address. Unless anyone may see it, it needs a session or a pass."""
        return f"/media/full/{self.name}"

    @property
    def preview_address(self) -> str:
        return f"/media/preview/{self.name}"


def storage_name(size: str, name: str) -> str:
    return f"{size}/{name[:2]}/{name}"
