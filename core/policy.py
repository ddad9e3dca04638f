"""Those of the site's own settings that the lower packages obey."""

from typing import Protocol

from django.conf import settings
from django.utils.module_loading import import_string


class Policy(Protocol):
    @property
    def is_for_members(self) -> bool: ...

    @property
    def post_length(self) -> int: ...

    @property
    def link_cards(self) -> bool: ...


def site_policy() -> Policy:
    """It takes a round trip, so ask only once the answer matters."""
    policy: Policy = import_string(settings.SOCIALGRAPH_POLICY)()
    return policy
