from collections.abc import Collection, Sequence
from typing import Any

from actstream.models import user_stream
from django.db.models import Q, prefetch_related_objects
from django.shortcuts import get_object_or_404
from friendship.models import Follow as Friendship
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.models import User, UserStat
from bench.peer_site.serializers import AccountSerializer, PostSerializer, relationship, status
from feeds.models import Post
from follows.models import Follow

POSTS, ACCOUNTS = 20, 40


class Empty(APIView):
    def get(self, request: Request) -> Response:
        return Response({})


class PeerView(APIView):
    @property
    def me(self) -> User:
        """Our token check gives an id, and no row."""
        user: Any = self.request.user
        return user if isinstance(user, User) else User(pk=user.account_id)


def _accounts(
    users: Sequence[User], total: int, following: Collection[int], followers: Collection[int]
) -> Response:
    rows = [
        row | {"status": status(user.pk in following, user.pk in followers)}
        for user, row in zip(users, AccountSerializer(users, many=True).data, strict=True)
    ]
    return Response(rows, headers={"X-Total-Count": str(total)})


class FriendshipView(PeerView):
    def relationship(self, other: User) -> dict[str, Any]:
        me, follows = self.me, Friendship.objects.follows
        return relationship(other, follows(me, other), follows(other, me))

    def listed(self, users: list[User]) -> Response:
        prefetch_related_objects(page := users[: -ACCOUNTS - 1 : -1], "stat")
        lists = Friendship.objects.following(self.me), Friendship.objects.followers(self.me)
        return _accounts(page, len(users), *({user.pk for user in each} for each in lists))


class FriendshipStatus(FriendshipView):
    def get(self, request: Request) -> Response:
        return Response([self.relationship(get_object_or_404(User, pk=request.GET["id[]"]))])


class FriendshipFollow(FriendshipView):
    def post(self, request: Request, id: int) -> Response:
        Friendship.objects.add_follower(self.me, other := get_object_or_404(User, pk=id))
        return Response(self.relationship(other))


class FriendshipUnfollow(FriendshipView):
    def post(self, request: Request, id: int) -> Response:
        Friendship.objects.remove_follower(self.me, other := get_object_or_404(User, pk=id))
        return Response(self.relationship(other))


class FriendshipFollowers(FriendshipView):
    def get(self, request: Request, id: int) -> Response:
        return self.listed(Friendship.objects.followers(get_object_or_404(User, pk=id)))


class FriendshipCommon(FriendshipView):
    def get(self, request: Request, id: int) -> Response:
        mine = Friendship.objects.following(self.me)
        theirs = set(Friendship.objects.following(get_object_or_404(User, pk=id)))
        common = [user for user in mine if user in theirs]
        prefetch_related_objects(page := common[: -ACCOUNTS - 1 : -1], "stat")
        followers = {user.pk for user in Friendship.objects.followers(self.me)}
        return _accounts(page, len(common), {user.pk for user in page}, followers)


class OrmView(PeerView):
    def listed(self, follows: Any, end: str, total: int) -> Response:
        page = follows.select_related(f"{end}__stat").order_by("-id")[:ACCOUNTS]
        users, me = [getattr(follow, end) for follow in page], self.me
        ties = Follow.objects.filter(
            Q(follower=me, followee__in=users) | Q(followee=me, follower__in=users)
        ).values_list("follower", "followee")
        return _accounts(users, total, {b for _, b in ties}, {a for a, _ in ties})


class OrmFollowers(OrmView):
    def get(self, request: Request, id: int) -> Response:
        total = UserStat.objects.values_list("follower_count", flat=True).get(user_id=id)
        return self.listed(Follow.objects.filter(followee_id=id), "follower", total)


class OrmCommon(OrmView):
    def get(self, request: Request, id: int) -> Response:
        theirs = Follow.objects.filter(follower_id=id).values("followee")
        common = Follow.objects.filter(follower=self.me, followee__in=theirs)
        return self.listed(common, "followee", common.count())


class OrmHome(PeerView):
    def get(self, request: Request) -> Response:
        followed = Follow.objects.filter(follower=self.me).values("followee")
        posts = Post.objects.filter(author__in=followed).select_related("author__stat")
        return Response(PostSerializer(posts.order_by("-id")[:POSTS], many=True).data)


class StreamHome(PeerView):
    def get(self, request: Request) -> Response:
        posts = []
        for action in user_stream(self.me)[:POSTS]:
            action.action_object.author = action.actor
            posts.append(action.action_object)
        prefetch_related_objects([post.author for post in posts], "stat")
        return Response(PostSerializer(posts, many=True).data)
