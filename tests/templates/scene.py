"""A site with something on every page, and the worst that each text field allows in it."""

import io
from types import SimpleNamespace

from allauth.account.models import EmailAddress, EmailConfirmationHMAC

from accounts.auth.access import create_personal_token
from accounts.oauth.views import OUT_OF_BAND
from feeds.insights.viewing import flush_views
from follows.transfer.people import services as imports
from socialgraph.site.digest.effects import signer
from socialgraph.site.models import Invitation, SignUpRequest, SiteProfile
from tests.support import stores
from tests.support.browser import PASSWORD
from tests.support.images import picture, upload
from tests.support.people import Api, block, change, follow, make_user, mute, suspend

MARKUP = "\"'><img id=x>"


def worst(length):
    return MARKUP + "W" * (length - len(MARKUP))


def person(start, **fields):
    name = start.ljust(30, "w")
    return make_user(name, display_name=worst(50), bio=worst(500), **fields)


def set_the_scene(size=1):
    """Each list has `size` times as many rows."""
    SiteProfile.objects.create(
        pk=1, name=worst(40), description=worst(500), rules=worst(200), terms=worst(900)
    )
    me = person("a", password=PASSWORD, email="a@example.com", is_staff=True, is_superuser=True)
    EmailAddress.objects.create(user=me, email=me.email, primary=True, verified=True)
    EmailAddress.objects.create(user=me, email=f"{'w' * 60}@example.com", verified=True)
    change(me, avatar=io.BytesIO(picture()), header=io.BytesIO(picture()), locked=True)
    api, far, gone = Api(me), person("f"), person("g")
    other = EmailAddress.objects.create(user=far, email=f"{'f' * 60}@example.com")
    app = api.post("apps", client_name=worst(60), redirect_uris=OUT_OF_BAND, scopes="read write")
    list_id = api.post("lists", title=worst(100))["id"]
    post = api.publish(
        f"{worst(300)} #tag", media_ids=[upload(api, description=worst(99)).json()["id"]]
    )
    for n in range(size):
        friend, fan, asker, foe, known = (person(f"{letter}{n}") for letter in "bcdeh")
        follow(me, friend), follow(friend, me, approved=True), follow(fan, me, approved=True)
        follow(asker, me), block(me, foe), mute(me, foe)
        follow(friend, known), follow(known, far), follow(friend, fan)
        as_friend = Api(friend)
        as_friend.publish(
            f"@{me.username} #tag {worst(200)}", spoiler_text=worst(99), in_reply_to_id=post
        )
        as_friend.post(f"statuses/{post}/favourite"), as_friend.post(f"statuses/{post}/reblog")
        api.post(f"statuses/{as_friend.publish(worst(500))}/favourite")
        api.post(f"lists/{list_id}/accounts", account_ids=[friend.id])
        report = as_friend.post("reports", account_id=me.id, status_ids=[post], comment=worst(999))
        create_personal_token(account_id=me.id, name=worst(60), scopes="read")
        SignUpRequest.objects.create(account=make_user(state="pending"), reason=worst(500))
    suspend(gone)
    Invitation.objects.create(note=worst(100))
    Api().get(f"statuses/{post}")
    flush_views()
    content = f"{friend.username}\n{far.username}@example.org\n{worst(200)[2:]}\n".encode()
    previewed, finished = (
        imports.upload(
            account_id=me.id, file=io.BytesIO(content), file_name=worst(90) + "follows", host=""
        )
        for _ in range(2)
    )
    imports.start(account_id=me.id, import_id=finished.pk, kind="follows")
    stores.run_jobs()
    values = {
        "me": me.username,
        "my_id": me.id,
        "friend": friend.username,
        "id": friend.id,
        "far": far.username,
        "gone": gone.username,
        "post": post,
        "list": list_id,
        "previewed": previewed.pk,
        "finished": finished.pk,
        "report": report["id"],
        "key": EmailConfirmationHMAC(other).key,
        "signed": signer().sign(str(me.id)),
        "markup": MARKUP,
        "client": app["client_id"],
    }
    return SimpleNamespace(me=me, address=lambda path: path.format(**values))


# With the queries that each takes, warm.
MEMBER_PAGES = {
    "/": 13,
    "/mutuals": 8,
    "/public": 6,
    "/likes": 6,
    "/bookmarks": 5,
    "/tags/tag": 6,
    "/lists": 5,
    "/lists/{list}": 9,
    "/lists/{list}/members": 6,
    "/people/{id}/lists": 6,
    "/notifications": 8,
    "/explore": 15,
    "/welcome": 12,
    "/search?q=b0www": 13,
    "/search?q={markup}": 12,
    "/insights": 6,
    "/compose": 3,
    "/@{me}": 5,
    "/@{friend}": 5,
    "/@{far}": 10,
    "/@{gone}": 3,
    "/@{me}/{post}": 5,
    "/posts/{post}/edit": 3,
    "/posts/{post}/likes": 4,
    "/posts/{post}/reposts": 4,
    "/posts/{post}/replies": 4,
    "/@{me}/followers": 3,
    "/@{me}/following": 3,
    "/@{friend}/followers": 3,
    "/@{friend}/following": 3,
    "/@{friend}/mutuals": 3,
    "/@{friend}/common_following": 3,
    "/@{friend}/followers_you_know": 3,
    "/@{friend}/new_to_you": 3,
    "/@{friend}/all_following": 3,
    "/people/{id}/row": 3,
    "/people/{id}/report": 3,
    "/posts/{post}/report": 3,
    "/requests": 4,
    "/requests/sent": 4,
    "/blocks": 4,
    "/mutes": 4,
    "/settings": 3,
    "/settings/profile": 4,
    "/settings/privacy": 4,
    "/settings/preferences": 4,
    "/settings/access": 4,
    "/settings/access/new": 7,
    "/settings/export": 3,
    "/settings/delete": 3,
    "/settings/import": 4,
    "/settings/import/{previewed}": 12,
    "/settings/import/{finished}": 6,
    "/accounts/email/": 6,
    "/accounts/password/change/": 3,
    "/accounts/2fa/": 5,
    "/accounts/2fa/totp/activate/": 10,
    "/accounts/reauthenticate/": 11,
    "/accounts/logout/": 3,
    "/oauth/authorize?response_type=code&client_id={client}": 6,
    "/oauth/authorize?response_type=token&client_id={client}": 4,
    "/admin/": 14,
    "/admin/site/report/": 7,
    "/admin/site/report/{report}/change/": 7,
    "/admin/accounts/user/{my_id}/change/": 12,
    "/admin/site/siteprofile/1/change/": 4,
    "/admin/site/signuprequest/": 6,
    "/admin/site/invitation/": 5,
    "/admin/accounts/user/": 5,
}
VISITOR_PAGES = {
    "/": 1,
    "/about": 1,
    "/@{me}": 1,
    "/accounts/login/": 0,
    "/accounts/signup/": 0,
    "/accounts/password/reset/": 0,
    "/accounts/password/reset/done/": 0,
    "/accounts/confirm-email/{key}/": 3,
    "/accounts/inactive/": 0,
    "/welcome/waiting": 0,
    "/unsubscribe/{signed}": 0,
    "/nowhere": 0,
    "/public?max_id=x": 0,
}
