from functools import cached_property

from core.images.passes import with_pass
from core.policy import site_policy


class Origin(str):
    """The site's scheme and host, with which one caller's links begin."""

    caller_id: int | None = None
    key_id: int | None = None
    """Whose external ids the caller is told."""

    def image(self, address: str, holder_id: int | None = None) -> str:
        """An image's whole address, with a pass for `holder_id`, or else as the site needs."""
        needs_pass = holder_id is not None or self._is_site_for_members
        return self + with_pass(address, (holder_id or self._own_holder_id) if needs_pass else None)

    @property
    def _own_holder_id(self) -> int | None:
        return self.caller_id or (self.key_id and -self.key_id)

    @cached_property
    def _is_site_for_members(self) -> bool:
        return self._own_holder_id is not None and site_policy().is_for_members
