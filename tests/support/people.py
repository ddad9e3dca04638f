"""Accounts, and the ways in which they reach the site."""

import re
from html import unescape
from itertools import count

from django.contrib.auth.models import Group
from django.test import Client

from accounts.auth.tokens import issue_token
from accounts.lifecycle import services as lifecycle
from accounts.models import User
from accounts.profiles.services import update_profile
from follows.relations import restrictions as restrictions
from follows.relations import services
from socialgraph.moderation import group

_numbers = count()


def make_user(name=None, **fields):
    return User.objects.create_user(name or f"person{next(_numbers)}", **fields)


def make_moderator():
    group.create_group()
    user = make_user("moderator", is_staff=True)
    user.groups.add(Group.objects.get(name=group.NAME))
    return user


def make_users(number, **fields):
    return [make_user(**fields) for _ in range(number)]


def follow(follower, followee, **options):
    return services.follow(follower_id=follower.id, followee_id=followee.id, **options)


def unfollow(follower, followee):
    return services.unfollow(follower_id=follower.id, followee_id=followee.id)


def befriend(one, other):
    follow(one, other)
    follow(other, one)


def block(user, target):
    return restrictions.block(account_id=user.id, target_id=target.id)


def mute(user, target, **terms):
    return restrictions.mute(account_id=user.id, target_id=target.id, **terms)


def suspend(user):
    return lifecycle.suspend(account_id=user.id)


def restore(user):
    return lifecycle.restore(account_id=user.id)


def change(user, **fields):
    update_profile(account_id=user.id, **fields)


def ids(users):
    return [user.id for user in users]


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def view_without_script(client, path):
    """Open a page as a browser with no script does, which fetches the image that reports on it."""
    page = client.get(path, follow=True)
    for address in re.findall(r'<img [^>]*src="(/seen[^"]+)', page.text):
        assert client.get(unescape(address)).status_code == 200
    return page


def links(response):
    header = response.headers.get("Link", "")
    return {rel: url for url, rel in re.findall(r'<([^>]+)>; rel="(\w+)"', header)}


class Api:
    """The API, as one account or as nobody. `get` and `post` expect success."""

    def __init__(self, user=None, **token):
        self.token = user and issue_token(account_id=user.id, **token)
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"} if user else {})

    def request(self, method, path, body=None, /, **query):
        url = path if path.startswith(("/", "http")) else f"/api/v1/{path}"
        if method == "get":
            return self.client.get(url, query)
        return getattr(self.client, method)(url, body or {}, content_type="application/json")

    def get(self, path, **query):
        return self._json(self.request("get", path, **query))

    def post(self, path, **body):
        return self._json(self.request("post", path, body))

    def act(self, verb, other, **body):
        return self.post(f"accounts/{other.id}/{verb}", **body)

    def refusal(self, method, path, body=None, /, **query):
        response = self.request(method, path, body, **query)
        return response.status_code, response.json()["error"]

    def total(self, path, **query):
        return int(self.request("get", path, **query).headers["X-Total-Count"])

    def pages(self, path, rel="next", **query):
        response = self.request("get", path, **query)
        pages = [self._json(response)]
        while url := links(response).get(rel):
            response = self.request("get", url)
            pages.append(self._json(response))
        return pages

    def walk(self, path, **query):
        """The ids on every page."""
        return [int(item["id"]) for page in self.pages(path, **query) for item in page]

    def relationship(self, other):
        [relationship] = self.get("accounts/relationships", id=other.id)
        return relationship

    def status(self, other):
        return self.relationship(other)["status"]

    def counts(self, user):
        account = self.get(f"accounts/{user.id}")
        return account["followers_count"], account["following_count"]

    def lists(self, user):
        return tuple(self.walk(f"accounts/{user.id}/{name}") for name in ("followers", "following"))

    def publish(self, text="Hello", **options):
        return int(self.post("statuses", status=text, **options)["id"])

    @staticmethod
    def _json(response):
        assert response.status_code == 200, response.content
        return response.json()
