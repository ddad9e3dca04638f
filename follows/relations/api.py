from msgspec import UNSET
from rest_framework.request import Request

from accounts.profiles.entities import external_id_for
from accounts.profiles.selectors import account_by_id
from core.api.origins import Origin
from core.api.views import ApiView, operation
from core.db.paging import Page
from core.parameters import Flag, PageParameters
from core.text.times import timestamp
from follows.relations import restrictions, selectors, services
from follows.relations.entities import ListedAccountEntity, MutedAccountEntity, RelationshipEntity
from follows.relations.notes import set_note
from follows.relations.pairs import stored_both_ways
from follows.relations.parameters import FollowOptions, MuteTerms, NoteText, Others


class RelationshipView(ApiView):
    def cached_relationship(self, account_id: int) -> RelationshipEntity:
        """My relationship with an account, as it now is."""
        account = account_by_id(account_id, with_suspended=True)
        return self._entity(selectors.relationship(self.user_id, account))

    def stored_relationship(self, account_id: int) -> RelationshipEntity:
        """The same from SQL, after a write. By the cache, follows are 25% slower in `bench`."""
        if self.key_id:  # Its answer needs the account.
            return self.cached_relationship(account_id)
        return RelationshipEntity.of(account_id, *stored_both_ways(self.user_id, account_id), UNSET)

    def cached_relationships(self, with_suspended: bool = True) -> list[RelationshipEntity]:
        """The same, with each account in the parameter `id`."""
        ids = self.params["id"]
        found = selectors.relationships_by_id(self.user_id, ids, with_suspended=with_suspended)
        return list(map(self._entity, found.values()))

    def _entity(self, other: selectors.Relationship) -> RelationshipEntity:
        known_as = external_id_for(other.account, self.origin) if self.key_id else UNSET
        return RelationshipEntity.of(other.account.id, other.mine, other.theirs, known_as)


class AccountListView(ApiView):
    def listed(self, page: Page[selectors.Relationship]) -> list[ListedAccountEntity]:
        return self.paged(page, self.row_entity)

    def row_entity(self, row: selectors.Relationship, origin: Origin) -> ListedAccountEntity:
        """An account and, so that a list needs no second call, my status with it."""
        status = row.status if self.viewer_id else UNSET
        return ListedAccountEntity.of(row.account, origin, status=status)


class RelationshipParameters(Others):
    with_suspended = Flag(default=False, help_text="Include suspended accounts.")


class Relationships(RelationshipView):
    @operation("read:follows", takes=RelationshipParameters)
    def get(self, request: Request) -> list[RelationshipEntity]:
        """My relationship with each account, in the order asked. Unknown ids are left out."""
        return self.cached_relationships(self.params["with_suspended"])


class Follow(RelationshipView):
    @operation("write:follows", takes=FollowOptions)
    def post(self, request: Request, account_id: int) -> RelationshipEntity:
        """Follow an account, or ask to if it is locked. A repeat changes the options sent."""
        services.follow(
            follower_id=self.user_id,
            followee_id=account_id,
            enforce_daily_limit=not self.token.is_service_key,
            **self.params,
        )
        return self.stored_relationship(account_id)


class Unfollow(RelationshipView):
    @operation("write:follows")
    def post(self, request: Request, account_id: int) -> RelationshipEntity:
        """Stop following an account, or withdraw a request."""
        if services.unfollow(follower_id=self.user_id, followee_id=account_id):
            return self.stored_relationship(account_id)
        return self.cached_relationship(account_id)


class RemoveFollower(RelationshipView):
    @operation("write:follows")
    def post(self, request: Request, account_id: int) -> RelationshipEntity:
        """End an account's follow of me."""
        services.remove_followers(followee_id=self.user_id, follower_ids=[account_id])
        return self.cached_relationship(account_id)


class UnfollowMany(RelationshipView):
    @operation("write:follows", takes=Others)
    def post(self, request: Request) -> list[RelationshipEntity]:
        """Stop following up to 100 accounts, all or nothing."""
        services.unfollow_many(follower_id=self.user_id, followee_ids=self.params["id"])
        return self.cached_relationships()


class RemoveFollowers(RelationshipView):
    @operation("write:follows", takes=Others)
    def post(self, request: Request) -> list[RelationshipEntity]:
        """Remove up to 100 followers, all or nothing."""
        services.remove_followers(followee_id=self.user_id, follower_ids=self.params["id"])
        return self.cached_relationships()


class ReceivedRequests(AccountListView):
    @operation("read:follows", takes=PageParameters)
    def get(self, request: Request) -> list[ListedAccountEntity]:
        """Who asks to follow me, latest first."""
        return self.listed(selectors.received_requests(self.user_id, self.cursor))


class SentRequests(AccountListView):
    @operation("read:follows", takes=PageParameters)
    def get(self, request: Request) -> list[ListedAccountEntity]:
        """Whom I have asked to follow, latest first."""
        return self.listed(selectors.sent_requests(self.user_id, self.cursor))


class Approve(RelationshipView):
    @operation("write:follows")
    def post(self, request: Request, account_id: int) -> RelationshipEntity:
        """Let an account follow me."""
        services.approve(followee_id=self.user_id, follower_id=account_id)
        return self.cached_relationship(account_id)


class Reject(RelationshipView):
    @operation("write:follows")
    def post(self, request: Request, account_id: int) -> RelationshipEntity:
        """Turn a request down. That account may ask again."""
        services.reject(followee_id=self.user_id, follower_id=account_id)
        return self.cached_relationship(account_id)


class Block(RelationshipView):
    @operation("write:blocks")
    def post(self, request: Request, account_id: int) -> RelationshipEntity:
        """Block an account, which ends the follows and requests both ways."""
        restrictions.block(account_id=self.user_id, target_id=account_id)
        return self.cached_relationship(account_id)


class Unblock(RelationshipView):
    @operation("write:blocks")
    def post(self, request: Request, account_id: int) -> RelationshipEntity:
        """Lift a block. No follow comes back."""
        restrictions.unblock(account_id=self.user_id, target_id=account_id)
        return self.cached_relationship(account_id)


class Mute(RelationshipView):
    @operation("write:mutes", takes=MuteTerms)
    def post(self, request: Request, account_id: int) -> RelationshipEntity:
        """Hide an account from my feeds. A follow stays. A repeat sets the terms anew."""
        restrictions.mute(account_id=self.user_id, target_id=account_id, **self.params)
        return self.cached_relationship(account_id)


class Unmute(RelationshipView):
    @operation("write:mutes")
    def post(self, request: Request, account_id: int) -> RelationshipEntity:
        """Lift a mute."""
        restrictions.unmute(account_id=self.user_id, target_id=account_id)
        return self.cached_relationship(account_id)


class Note(RelationshipView):
    @operation("write:accounts", takes=NoteText)
    def post(self, request: Request, account_id: int) -> RelationshipEntity:
        """Write my private note on an account. With no `comment`, delete it."""
        set_note(account_id=self.user_id, target_id=account_id, **self.params)
        return self.cached_relationship(account_id)


class Blocks(AccountListView):
    @operation("read:blocks", takes=PageParameters)
    def get(self, request: Request) -> list[ListedAccountEntity]:
        """Whom I block, latest first."""
        return self.listed(selectors.blocked_accounts(self.user_id, self.cursor))


class Mutes(AccountListView):
    @operation("read:mutes", takes=PageParameters)
    def get(self, request: Request) -> list[MutedAccountEntity]:
        """Whom I mute, latest first."""
        return self.paged(selectors.muted_accounts(self.user_id, self.cursor), self.row_entity)

    def row_entity(self, row: selectors.Relationship, origin: Origin) -> MutedAccountEntity:
        ends_at = row.mine.mute_expires_at
        return MutedAccountEntity.of(
            row.account, origin, status=row.status, mute_expires_at=ends_at and timestamp(ends_at)
        )
