from typing import Annotated, Literal

from core.api.entities import Entity, Timestamp, about

Result = Annotated[
    Literal["done", "unchanged", "refused"], about("`unchanged` if it was there already.")
]
Cause = Annotated[str | None, about("Why it was refused.")]


class FollowResultEntity(Entity):
    """What became of one follow."""

    follower: Annotated[str, about("As it was sent.")]
    followee: Annotated[str, about("As it was sent.")]
    result: Result
    error: Cause = None


class PostResultEntity(Entity):
    """What became of one post."""

    account: Annotated[str, about("As it was sent.")]
    ref: Annotated[str, about("As it was sent.")]
    result: Result
    id: Annotated[str | None, about("The post's id, unless it was refused.")] = None
    error: Cause = None


class MintedTokenEntity(Entity):
    """A token for a browser or an app of your own."""

    access_token: Annotated[str, about("To send as a bearer token.")]
    scopes: Annotated[list[str], about("What it may do.")]
    expires_at: Annotated[Timestamp, about("From then on it is refused, and its streams end.")]
