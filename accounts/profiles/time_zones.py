from datetime import UTC, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from accounts.models import User


@cache
def time_zones() -> list[tuple[str, str]]:
    zones = sorted(name for name in available_timezones() if "/" in name and name[:4] != "Etc/")
    return [(name, name.replace("_", " ")) for name in ["UTC", *zones]]


def zone_named(name: str) -> tzinfo:
    """UTC stands in for an unknown zone, such as one that was chosen on another machine."""
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):  # The last two: a path, or a folder.
        return UTC


def zone_of(account_id: int | None) -> tzinfo:
    if not account_id:
        return UTC
    return zone_named(User.objects.values_list("time_zone", flat=True).get(pk=account_id))
