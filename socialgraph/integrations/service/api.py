import re
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.request import Request

from accounts.auth.minted_tokens import mint
from accounts.auth.service_keys import SCOPE, accounts_of
from accounts.models import ServiceAccount
from accounts.profiles.entities import AccountEntity
from accounts.profiles.selectors import account_by_id
from accounts.states import no_such_account
from core.api.account_ids import EXTERNAL_ID_RULE
from core.api.requests import LargeJsonParser
from core.api.views import ApiView, operation
from core.errors import Forbidden, NotFound, Refused
from core.parameters import StrictParameters
from core.text.times import timestamp
from core.text.tokens import EXTERNAL_ID
from feeds.posts.api.base import StatusView
from feeds.posts.entities import StatusEntity
from feeds.posts.scheduled.services import cancel_by_ref
from feeds.posts.selectors.refs import post_ids_with
from feeds.posts.services.deletion import delete_posts
from follows.relations.services import follow
from socialgraph.integrations.service import history, parameters, services
from socialgraph.integrations.service.entities import (
    FollowResultEntity,
    MintedTokenEntity,
    PostResultEntity,
)


class ServiceView(ApiView):
    @property
    def own_key_id(self) -> int:
        assert self.key_id is not None
        return self.key_id

    def own_account(self, external_id: str) -> ServiceAccount:
        if row := accounts_of(self.own_key_id, [_checked(external_id)]).get(external_id):
            return row
        raise no_such_account()


def _checked(external_id: str) -> str:
    if not re.fullmatch(EXTERNAL_ID, external_id):
        raise Refused(EXTERNAL_ID_RULE, parameter="external_id")
    return external_id


class ServiceAccountDetail(ServiceView):
    @operation(SCOPE, needs_account=False, takes=StrictParameters)
    def get(self, request: Request, external_id: str) -> AccountEntity:
        """One of this service key's accounts."""
        return self._entity(self.own_account(external_id).account_id)

    @operation(SCOPE, needs_account=False, takes=parameters.AccountFields)
    def put(self, request: Request, external_id: str) -> AccountEntity:
        """Make a person or a topic, or change what is sent. It has no email address or password."""
        id = services.put_account(
            key_id=self.own_key_id, external_id=_checked(external_id), **self.params
        )
        return self._entity(id)

    @operation(SCOPE, needs_account=False, takes=StrictParameters)
    def delete(self, request: Request, external_id: str) -> None:
        """Delete an account for good. If there is none, that succeeds too."""
        services.delete_account(key_id=self.own_key_id, external_id=_checked(external_id))

    def _entity(self, account_id: int) -> AccountEntity:
        return AccountEntity.of(account_by_id(account_id, with_suspended=True), self.origin)


class ServiceTokens(ServiceView):
    @operation(SCOPE, needs_account=False, takes=parameters.TokenTerms)
    def post(self, request: Request, external_id: str) -> MintedTokenEntity:
        """Mint a short-lived token, with which your front end can call as this account."""
        if not (row := self.own_account(external_id)).account.is_active:
            raise Forbidden(_("That account is suspended."))
        scopes = self.params["scopes"]
        expires_at = timezone.now() + timedelta(seconds=self.params["expires_in"])
        return MintedTokenEntity(mint(row, scopes, expires_at), scopes, timestamp(expires_at))


class ServiceFollows(ServiceView):
    @operation(SCOPE, needs_account=False, takes=parameters.NewFollows)
    def post(self, request: Request) -> list[FollowResultEntity]:
        """Write up to 1,000 follows between a key's accounts, each by itself and in order.

        As in an import, nobody is notified. A locked account's approval is taken as given.
        """
        follows = self.params["follows"]
        own = accounts_of(
            self.own_key_id, {each[role] for each in follows for role in ("follower", "followee")}
        )
        return [_follow_result(own, **each) for each in follows]


def _follow_result(
    own: dict[str, ServiceAccount], follower: str, followee: str, **options: Any
) -> FollowResultEntity:
    roles = {"follower": follower, "followee": followee}
    try:
        if missing := [role for role, external_id in roles.items() if external_id not in own]:
            raise services.not_the_keys(missing[0])
        changed = follow(
            follower_id=own[follower].account_id,
            followee_id=own[followee].account_id,
            approved=True,
            enforce_daily_limit=False,
            quiet=True,
            **options,
        )
    except Refused as refusal:
        return FollowResultEntity(follower, followee, "refused", refusal.in_full)
    return FollowResultEntity(follower, followee, "done" if changed else "unchanged")


class ServiceHistory(ServiceView):
    parser_classes = [LargeJsonParser]

    @operation(SCOPE, needs_account=False, takes=parameters.History)
    def post(self, request: Request) -> list[PostResultEntity]:
        """Load up to 1,000 past posts into their places in feeds. It is safe to repeat.

        Nobody is notified, and no stream or webhook is told. The results are in the order sent.
        """
        entries = [history.Entry(**each) for each in self.params["posts"]]
        history.load(key_id=self.own_key_id, entries=entries)
        return list(map(_post_result, entries))


def _post_result(entry: history.Entry) -> PostResultEntity:
    if entry.refusal:
        return PostResultEntity(entry.account, entry.ref, "refused", error=entry.refusal.in_full)
    id = str(entry.post.pk)
    return PostResultEntity(entry.account, entry.ref, "done" if entry.is_new else "unchanged", id)


class ServicePost(StatusView):
    @operation(SCOPE, takes=StrictParameters)
    def get(self, request: Request, ref: str) -> StatusEntity:
        """The acting account's post with this `ref`."""
        return self.status(self._first_id(ref))

    @operation(SCOPE, takes=parameters.PostChanges)
    def put(self, request: Request, ref: str) -> StatusEntity:
        """Edit that post, as by its id. New `data` replaces the old whole."""
        return self.edited(self._first_id(ref))

    @operation(SCOPE, takes=StrictParameters)
    def delete(self, request: Request, ref: str) -> None:
        """Delete that post, or cancel a scheduled one. If there is none, that succeeds too."""
        ref = self._whole(ref)
        cancel_by_ref(author_id=self.user_id, ref=ref)
        delete_posts(author_id=self.user_id, post_ids=post_ids_with(self.user_id, ref))

    def _whole(self, ref: str) -> str:
        """Routes ignore a last slash, but a ref may end in one. Outer spaces are no part of it."""
        if "\0" in ref:
            raise Refused(_("It cannot hold a null character."), parameter="ref")
        return (f"{ref}/" if self.request.path.endswith(f"{ref}/") else ref).strip()

    def _first_id(self, ref: str) -> int:
        if ids := post_ids_with(self.user_id, self._whole(ref)):
            return ids[0]
        raise NotFound(_("This account has no post with that ref."))
