"""The two-way index: `following:{id}` and `followers:{id}`.

Each is a sorted set of account ids, scored by follow id. One more member holds, as a negative
score, the version of the list at which the set was true. It also lets an empty list be cached.
"""

from dataclasses import dataclass
from typing import ClassVar

from django.db.models import QuerySet

from follows.models import Follow
from socialgraph.core import sql

VERSION_MEMBER = "version"

# The version and the members must come from one snapshot, hence one statement.
_LOAD = """
    SELECT '{version}', -1 - {name}_version FROM user_stat WHERE user_id = %(id)s
    UNION ALL
    SELECT {member}::text, id FROM follow WHERE {owner} = %(id)s
"""


@dataclass(frozen=True)
class FollowSet:
    account_id: int

    NAME: ClassVar[str]
    OWNER: ClassVar[str]
    MEMBER: ClassVar[str]
    TTL_SECONDS: ClassVar[int] = 24 * 60 * 60

    @property
    def key(self) -> str:
        return f"{self.NAME}:{{{self.account_id}}}"

    def rows(self) -> QuerySet[Follow]:
        return Follow.objects.filter(**{self.OWNER: self.account_id})

    def load(self) -> dict[str, int] | None:
        names = {"name": self.NAME, "owner": self.OWNER, "member": self.MEMBER}
        statement = _LOAD.format(version=VERSION_MEMBER, **names)
        scores = dict(sql.rows(statement, {"id": self.account_id}))
        return scores if VERSION_MEMBER in scores else None


class Following(FollowSet):
    NAME, OWNER, MEMBER = "following", "follower_id", "followee_id"


class Followers(FollowSet):
    NAME, OWNER, MEMBER = "followers", "followee_id", "follower_id"
