"""Each relationship write, by each way into the site. `a` acts, and `b` is the other account."""

from django.urls import reverse

from accounts.lifecycle import services as lifecycle
from accounts.models import User
from accounts.profiles.services import update_profile
from core.errors import Refused
from follows.models import Block, DormantFollow, Follow, FollowRequest, Mute
from follows.relations import restrictions as restrictions
from follows.relations import services
from tests.support.people import Api, signed_in

API_OPTIONS = {"shows_reposts": "reblogs", "notifies": "notify", "daily_cap": "daily_cap"}


class Services:
    """The other ways fall back on these where they have no such write."""

    by_operator = False
    needs_sign_in = False

    def follow(self, a, b, options):
        services.follow(follower_id=a, followee_id=b, **options)

    def unfollow(self, a, b):
        services.unfollow(follower_id=a, followee_id=b)

    def remove(self, a, b):
        services.remove_followers(followee_id=a, follower_ids=[b])

    def approve(self, a, b):
        services.approve(followee_id=a, follower_id=b)

    def reject(self, a, b):
        services.reject(followee_id=a, follower_id=b)

    def block(self, a, b):
        restrictions.block(account_id=a, target_id=b)

    def unblock(self, a, b):
        restrictions.unblock(account_id=a, target_id=b)

    def mute(self, a, b, hides_notifications):
        restrictions.mute(account_id=a, target_id=b, hides_notifications=hides_notifications)

    def unmute(self, a, b):
        restrictions.unmute(account_id=a, target_id=b)

    def configure(self, a, locked, hides_lists):
        update_profile(account_id=a, locked=locked, hides_lists=hides_lists)

    def suspend(self, a):
        lifecycle.suspend(account_id=a)

    def restore(self, a):
        lifecycle.restore(account_id=a)

    def delete(self, a):
        lifecycle.delete_account(account_id=a)


class ByApi(Services):
    needs_sign_in = True

    def __init__(self, root):
        self.apis, self.root = {}, Api(root, scopes="admin:write")

    def meet(self, user):
        self.apis[user.id] = Api(user)

    def call(self, a, path, method="post", **body):
        return self.call_as(self.apis[a], path, method, **body)

    def call_as(self, api, path, method="post", **body):
        response = api.request(method, path, body)
        if response.status_code != 200:
            assert response.status_code in (401, 403, 404, 422)
            raise Refused(response.json()["error"])
        return response.json()

    def follow(self, a, b, options):
        self.call(a, f"accounts/{b}/follow", **{API_OPTIONS[k]: v for k, v in options.items()})

    def unfollow(self, a, b):
        self.call(a, f"accounts/{b}/unfollow" if a < b else "accounts/unfollow", id=[b])

    def remove(self, a, b):
        self.call(a, f"accounts/{f'{b}/' if a < b else ''}remove_from_followers", id=[b])

    def approve(self, a, b):
        self.call(a, f"follow_requests/{b}/authorize")

    def reject(self, a, b):
        self.call(a, f"follow_requests/{b}/reject")

    def block(self, a, b):
        self.call(a, f"accounts/{b}/block")

    def unblock(self, a, b):
        self.call(a, f"accounts/{b}/unblock")

    def mute(self, a, b, hides_notifications):
        self.call(a, f"accounts/{b}/mute", notifications=hides_notifications, duration=a % 2 * 999)

    def unmute(self, a, b):
        self.call(a, f"accounts/{b}/unmute")

    def configure(self, a, locked, hides_lists):
        self.call(
            a, "accounts/update_credentials", "patch", locked=locked, hide_collections=hides_lists
        )

    def suspend(self, a):
        self.root.post(f"admin/accounts/{a}/action", type="suspend")

    def restore(self, a):
        self.root.post(f"admin/accounts/{a}/unsuspend")

    def delete(self, a):
        self.call(a, "accounts/delete", confirmation=User.objects.get(pk=a).username)


class ByOrm(Services):
    by_operator = True

    def _put(self, model, ends, **fields):
        model.objects.update_or_create(**ends, defaults=fields)

    def _drop(self, model, **ends):
        model.objects.filter(**ends).delete()

    def follow(self, a, b, options):
        self._put(Follow, {"follower_id": a, "followee_id": b}, **options)

    def unfollow(self, a, b):
        for model in (Follow, FollowRequest, DormantFollow):
            self._drop(model, follower=a, followee=b)

    def remove(self, a, b):
        for model in (Follow, DormantFollow):
            self._drop(model, follower=b, followee=a)

    def reject(self, a, b):
        self._drop(FollowRequest, follower=b, followee=a)

    def block(self, a, b):
        self._put(Block, {"account_id": a, "target_id": b})

    def unblock(self, a, b):
        self._drop(Block, account=a, target=b)

    def mute(self, a, b, hides_notifications):
        self._put(Mute, {"account_id": a, "target_id": b}, hides_notifications=hides_notifications)

    def unmute(self, a, b):
        self._drop(Mute, account=a, target=b)

    def configure(self, a, locked, hides_lists):
        user = User.objects.get(pk=a)
        user.locked, user.hides_lists = locked, hides_lists
        user.save()

    def delete(self, a):
        self._drop(User, pk=a)


class ByAdmin(ByOrm):
    def __init__(self, root):
        self.browser = signed_in(root)

    def _post(self, model, page, data, *arguments):
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}"
        data = {key: value for key, value in data.items() if value is not False}
        for key in data.keys() & {"follower", "followee", "account", "target"}:
            data[key] = User.objects.filter(pk=data[key]).first() or "nobody"
        assert self.browser.post(reverse(name, args=arguments), data).status_code in (200, 302)

    def _put(self, model, ends, **fields):
        if row := model.objects.filter(**ends).first():
            self._post(model, "change", fields, row.pk)
        else:
            self._post(model, "add", {k.removesuffix("_id"): v for k, v in ends.items()} | fields)

    def _drop(self, model, **ends):
        for row in model.objects.filter(**ends):
            self._post(model, "delete", {"post": "yes"}, row.pk)

    def _act(self, model, action, **which):
        for row in model.objects.filter(**which):
            self._post(
                model,
                "changelist",
                {"action": action, "_selected_action": row.pk, "confirmed": "", "reason": "Why"},
            )

    def approve(self, a, b):
        self._act(FollowRequest, "approve_selected", follower=b, followee=a)

    def configure(self, a, locked, hides_lists):
        name = User.objects.get(pk=a).username
        self._post(
            User, "change", {"username": name, "locked": locked, "hides_lists": hides_lists}, a
        )

    def suspend(self, a):
        self._act(User, "suspend", pk=a)

    def restore(self, a):
        self._act(User, "restore", pk=a)
