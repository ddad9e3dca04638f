"""The demo's groups. Their posts are in the script, with all the others."""

from datetime import datetime

from accounts.profiles.services import update_profile
from follows.relations.services import follow
from socialgraph.community.groups.services import create_group
from socialgraph.operations.seeding.people import SETTLED
from socialgraph.operations.seeding.script import Cast
from socialgraph.operations.seeding.uploads import Uploads


def add_groups(cast: Cast, ids: dict[str, int], uploads: Uploads, now: datetime) -> dict[str, int]:
    """Returns their ids, by username."""
    made = {}
    for name, group in cast.groups.items():
        made[name] = id = create_group(
            owner_id=ids[group.owner],
            username=name,
            display_name=group.display_name,
            bio=group.bio,
            locked=group.locked,
        )
        update_profile(account_id=id, date_joined=now - SETTLED)
        uploads.add_to_group(id, group.picture)
        for member in group.members:
            follow(follower_id=ids[member], followee_id=id, approved=True, quiet=True)
    return made
