"""Images and clips as the reads see them, and their addresses."""

from typing import Literal, Self

import msgspec

from core.images.limits import preview_size
from feeds.models import Image

Size = Literal["full", "preview"]
SIZES: tuple[Size, ...] = ("full", "preview")


class CachedImage(msgspec.Struct, frozen=True, omit_defaults=True):
    id: int
    name: str
    width: int
    height: int
    description: str
    focus: tuple[float, ...]
    """Its x and y, each from -1 to 1, or nothing."""
    blurhash: str
    kind: str = Image.Kind.IMAGE.value
    seconds: float | None = None
    fault: int | None = None

    @classmethod
    def of(cls, row: Image) -> Self:
        still = (row.pk, row.name, row.width, row.height, row.description, tuple(row.focus))
        return cls(*still, row.blurhash, str(row.kind), row.seconds, row.fault)

    @property
    def is_clip(self) -> bool:
        return self.kind != Image.Kind.IMAGE

    @property
    def is_ready(self) -> bool:
        """A clip is not until it is converted, and so has a poster."""
        return bool(self.width)

    @property
    def file_name(self) -> str:
        if not self.is_clip:
            return self.name
        return f"{self.name.partition('.')[0]}.{'m4a' if self.kind == Image.Kind.AUDIO else 'mp4'}"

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
        """Of the full image or the clip. Unless it is open, it needs a session or a pass."""
        return f"/media/{'clip' if self.is_clip else 'full'}/{self.file_name}"

    @property
    def preview_address(self) -> str:
        return f"/media/preview/{self.name}"


def storage_name(size: str, name: str) -> str:
    return f"{size}/{name[:2]}/{name}"
