"""In a path, `account_id` is the group's. To join or leave one is to follow or unfollow it."""

from rest_framework.request import Request

from accounts.profiles.entities import AccountEntity
from accounts.profiles.selectors import account_by_id
from core.api.views import ApiView, operation
from core.db.paging import Page
from core.parameters import PageParameters
from feeds.posts.selectors.visibility import no_such_post
from follows.relations.selectors import Relationship, blocked_accounts, received_requests
from socialgraph.community.groups import managing, selectors, services
from socialgraph.community.groups.entities import GroupEntity
from socialgraph.community.groups.parameters import GroupChanges, Member, NewGroup


class OwnGroups(ApiView):
    @operation("read:follows", takes=PageParameters)
    def get(self, request: Request) -> list[GroupEntity]:
        """The groups and topics that I am in, with those that I own, newest first."""
        ids = selectors.joined_ids(self.user_id)
        page = selectors.page_of_groups(self.user_id, ids, self.cursor)
        return self.paged(page, lambda row, origin: GroupEntity.of_group(row.account, origin))

    @operation("write:accounts", takes=NewGroup)
    def post(self, request: Request) -> GroupEntity:
        """Make a group, and join it. I can own 10, or 2 while new. A repeat gives the first."""
        id = services.create_group(owner_id=self.user_id, **self.params)
        return GroupEntity.of_group(account_by_id(id), self.origin)


class GroupDetail(ApiView):
    @operation("write:accounts", takes=GroupChanges)
    def patch(self, request: Request, account_id: int) -> GroupEntity:
        """Change a group of mine. What is not sent stays as it is."""
        services.change_group(owner_id=self.user_id, group_id=account_id, **self.params)
        return GroupEntity.of_group(account_by_id(account_id), self.origin)

    @operation("write:accounts")
    def delete(self, request: Request, account_id: int) -> None:
        """Delete a group of mine for good. Its posts stay their authors'."""
        services.delete_group(owner_id=self.user_id, group_id=account_id)


class PeopleView(ApiView):
    def listed(self, page: Page[Relationship]) -> list[AccountEntity]:
        return self.paged(page, lambda row, origin: AccountEntity.of(row.account, origin))


class JoinRequests(PeopleView):
    @operation("read:follows", takes=PageParameters)
    def get(self, request: Request, account_id: int) -> list[AccountEntity]:
        """Who asks to join a group of mine, latest first."""
        group = selectors.managed_topic(self.user_id, account_id)
        return self.listed(received_requests(group.id, self.cursor))


class Barred(PeopleView):
    @operation("read:blocks", takes=PageParameters)
    def get(self, request: Request, account_id: int) -> list[AccountEntity]:
        """Who is barred from a group of mine, latest first."""
        group = selectors.managed_topic(self.user_id, account_id)
        return self.listed(blocked_accounts(group.id, self.cursor))


class AdmitMember(ApiView):
    @operation("write:follows", takes=Member)
    def post(self, request: Request, account_id: int) -> None:
        """Admit an account that asks to join a group of mine."""
        managing.approve(actor_id=self.user_id, topic_id=account_id, **self.params)


class RejectMember(ApiView):
    @operation("write:follows", takes=Member)
    def post(self, request: Request, account_id: int) -> None:
        """Reject a request to join a group of mine. The asker is not told."""
        managing.reject(actor_id=self.user_id, topic_id=account_id, **self.params)


class RemoveMember(ApiView):
    @operation("write:follows", takes=Member)
    def post(self, request: Request, account_id: int) -> None:
        """Remove a member from a group of mine. Their posts stay, and they can join again."""
        managing.remove_member(actor_id=self.user_id, topic_id=account_id, **self.params)


class Bar(ApiView):
    @operation("write:blocks", takes=Member)
    def post(self, request: Request, account_id: int) -> None:
        """Remove an account from a group of mine, and keep it from joining."""
        managing.bar(actor_id=self.user_id, topic_id=account_id, **self.params)


class LiftBar(ApiView):
    @operation("write:blocks", takes=Member)
    def post(self, request: Request, account_id: int) -> None:
        """Let an account join a group of mine again."""
        managing.lift_bar(actor_id=self.user_id, topic_id=account_id, **self.params)


class RemovePost(ApiView):
    @operation("write:statuses")
    def delete(self, request: Request, account_id: int, post_id: int) -> None:
        """Take a post out of a group of mine, or of the topic that I act as. Its author has it."""
        if not managing.remove_post(actor_id=self.user_id, topic_id=account_id, post_id=post_id):
            raise no_such_post()
