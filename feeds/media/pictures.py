"""Images as the reads see them, and their addresses."""

from dataclasses import dataclass
from typing import Literal, Self

from django.core import signing

from feeds.models import Image
from socialgraph.core.images import PREVIEW_SIDE, fitted

SIGNED_SECONDS = 60 * 60
Size = Literal["full", "preview"]
SIZES: tuple[Size, ...] = ("full", "preview")


@dataclass(frozen=True, slots=True)
class Picture:
    id: int
    name: str
    width: int
    height: int
    description: str
    is_open: bool
    """Whether anyone may see it. If not, its address is signed."""

    @classmethod
    def of(cls, row: Image, *, is_open: bool = False) -> Self:
        return cls(row.pk, row.name, row.width, row.height, row.description, is_open)

    @property
    def preview_size(self) -> tuple[int, int]:
        return fitted(self.width, self.height, PREVIEW_SIDE)

    @property
    def address(self) -> str:
        return self._address("full")

    @property
    def preview_address(self) -> str:
        return self._address("preview")

    def _address(self, size: Size) -> str:
        path = f"/media/{size}/{self.name}"
        return (
            path if self.is_open else f"{path}?pass={_signer().sign(self.name).partition(':')[2]}"
        )


def is_valid_pass(name: str, given: str) -> bool:
    try:
        return _signer().unsign(f"{name}:{given}", max_age=SIGNED_SECONDS) == name
    except signing.BadSignature:
        return False


def storage_name(size: str, name: str) -> str:
    return f"{size}/{name[:2]}/{name}"


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="feeds.media")
