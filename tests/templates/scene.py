"""A site with something on every page, and the worst that each text field allows in it."""

import io
from datetime import timedelta
from itertools import combinations
from types import SimpleNamespace

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.socialaccount.models import SocialApp
from django.test import Client
from django.utils import timezone

from accounts.auth.access import create_personal_token
from accounts.models import User
from accounts.oauth.views import OUT_OF_BAND
from feeds.cards import services as cards
from feeds.cards.pages import Summary
from feeds.models import Post
from feeds.posts.view_counts import flush_views
from feeds.trends import counting
from socialgraph.community.groups.services import create_group
from socialgraph.community.invitations.services import invite_by_mail, make_link
from socialgraph.community.mailing import unsubscribe_link
from socialgraph.community.models import Announcement, Invitation, SignUpRequest, SiteProfile
from socialgraph.community.packs.services import save_pack
from socialgraph.moderation import appeals, telling
from socialgraph.moderation import services as moderation
from socialgraph.moderation.models import Decision
from socialgraph.portability.archives import services as archives
from socialgraph.portability.people import services as imports
from socialgraph.portability.roster import services as rosters
from tests.support import stores
from tests.support.browser import PASSWORD
from tests.support.images import picture, upload
from tests.support.people import Api, block, change, follow, make_user, mute, signed_in

MARKUP = "\"'><img id=x>"
LINK = "http://127.0.0.1:1/page"


def worst(length):
    return MARKUP + "W" * (length - len(MARKUP))


CONTEXTS = ["home", "public"]
POLL = {"options": [worst(100), "No"], "expires_in": 600}


def person(start, **fields):
    name = start.ljust(30, "w")
    return make_user(
        name, display_name=worst(50), bio=worst(500), profile_fields=[[worst(255)] * 2], **fields
    )


def group_of(owner, start, number=0, **fields):
    name = f"{start}{number}".ljust(30, "w")
    profile = {"username": name, "display_name": worst(49) + start, "bio": worst(500)}
    return User.objects.get(pk=create_group(owner_id=owner.id, **profile, **fields))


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
    club = group_of(me, "l", locked=True)
    follow(member := person("o"), club, approved=True)
    in_club = Api(member).publish(worst(200), to=[club.id])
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
        api.post(f"statuses/{(liked := as_friend.publish(worst(500)))}/favourite")
        api.act("note", friend, comment=worst(300)), follow(me, person(f"i{n}", locked=True))
        api.post(f"lists/{list_id}/accounts", account_ids=[friend.id])
        report = as_friend.post("reports", account_id=me.id, status_ids=[post], comment=worst(999))
        create_personal_token(account_id=me.id, name=worst(60), scopes="read")
        SignUpRequest.objects.create(account=make_user(state="pending"), reason=worst(500))
        Announcement.objects.create(text=worst(300))
        others = save_pack(
            owner_id=friend.id,
            pack_id=None,
            title=worst(60),
            description=worst(300),
            members=[me.id, known.id],
        )
        own = save_pack(
            owner_id=me.id,
            pack_id=None,
            title=f"{n}{worst(59)}",
            description="",
            members=[friend.id, far.id],
        )
        link = make_link(inviter=me, key=str(n), note=worst(100), pack=own)
        invite_by_mail(inviter_id=me.id, people=[(worst(50), f"{'w' * 50}{n}@example.com")])
        api.post("reports", account_id=friend.id)
        follow(friend, club, approved=True), follow(asker, club), block(club, foe)
        follow(me, joined := group_of(friend, "m", number=n))
        closed = group_of(known, "n", number=n, locked=True)
        words = [{"keyword": worst(256)}, {"keyword": "spoiler"}]
        own_filter = api.post(
            "/api/v2/filters", title=worst(256), context=CONTEXTS, keywords_attributes=words
        )
        api.post(f"tags/{(tag := f't{n}'.ljust(100, 'w'))}/follow")
        for each in (known, fan, asker):
            Api(each).post(f"statuses/{liked}/favourite"), Api(each).publish(f"#{tag} spoiler")
        Api(fan).publish(f"@{me.username} {worst(200)}", visibility="direct")
        api.post(
            "statuses",
            status=worst(200),
            poll=POLL,
            scheduled_at=timezone.now() + timedelta(days=1),
        )
    for pair in combinations([me, friend, person("j"), person("k")], 2):  # A circle.
        follow(*pair)
    asked = as_friend.post("statuses", status=LINK, poll=POLL, quoted_status_id=post)
    cards.store(Post.objects.get(pk=asked["id"]), LINK, Summary(worst(200), worst(400), b""))
    as_friend.publish(f"@{me.username} {worst(200)}", visibility="direct")
    api.publish(f"@{friend.username} {worst(200)}", visibility="direct")
    api.request("put", f"statuses/{post}", {"spoiler_text": worst(20)})
    api.request("put", f"statuses/{post}", {"spoiler_text": ""})
    as_friend.post(f"statuses/{asked['id']}/pin")
    grounds = moderation.Grounds([worst(200)], worst(999))
    moderation.suspend(moderator_id=me.id, account_ids=[gone.id], grounds=grounds)
    decision = Decision.objects.create(
        account=me, kind="removal", post_texts=[worst(500)], reason=worst(99)
    )
    telling.tell_of_decisions([decision])
    appealed = Decision.objects.create(account=friend, kind="warning", rules=[worst(200)])
    appeals.appeal(account_id=friend.id, decision_id=appealed.pk, text=worst(999))
    SocialApp.objects.create(provider="openid_connect", provider_id="ours", name=worst(40))
    roster = rosters.upload(
        owner_id=me.id,
        file=io.BytesIO(f"{worst(50)[1:]},{'w' * 60}@example.org\n{worst(200)[1:]}".encode()),
    )
    everything = io.BytesIO(
        b"".join(signed_in(me).get("/settings/export/everything.json").streaming_content)
    )
    archive = archives.upload(account_id=me.id, file=everything, file_name=worst(90))
    Invitation.objects.create(note=worst(100))
    Api().get(f"statuses/{post}")
    flush_views(), counting.count()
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
        "fan_id": fan.id,
        "far": far.username,
        "gone": gone.username,
        "post": post,
        "list": list_id,
        "filter": own_filter["id"],
        "previewed": previewed.pk,
        "finished": finished.pk,
        "report": report["id"],
        "key": EmailConfirmationHMAC(other).key,
        "signed": unsubscribe_link("wants_digest", me.id).rpartition("/")[2],
        "club": club.username,
        "club_id": club.id,
        "member": member.username,
        "in_club": in_club,
        "joined": joined.username,
        "closed": closed.username,
        "markup": MARKUP,
        "others_post": liked,
        "pack": own.pk,
        "others": others.pk,
        "code": link.code,
        "roster": roster.pk,
        "archive": archive.pk,
        "suspension": telling.signed(gone),
        "decision": appealed.pk,
        "client": app["client_id"],
    }
    return SimpleNamespace(me=me, address=lambda path: path.format(**values))


def sign_in(user):
    """By password, which some settings ask to have been recent."""
    client = Client()
    client.post("/accounts/login/", {"login": user.username, "password": PASSWORD})
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    return client


MEMBER_PAGES = [
    "/settings/push",
    "/",
    "/mutuals",
    "/public",
    "/likes",
    "/bookmarks",
    "/tags/tag",
    "/lists",
    "/lists/{list}",
    "/lists/{list}/members",
    "/people/{id}/lists",
    "/notifications",
    "/notifications/mentions",
    "/explore",
    "/welcome",
    "/search?q=b0www",
    "/search?q={markup}",
    "/search?q=w&tab=people",
    "/search?q=has:{markup}",
    "/catch_up",
    "/rising",
    "/tags",
    "/settings/filters",
    "/settings/filters/new",
    "/settings/filters/{filter}",
    "/insights",
    "/insights/circles",
    "/compose",
    "/compose?quote={post}",
    "/scheduled",
    "/posts/{post}/history",
    "/posts/{post}/quotes",
    "/@{me}",
    "/@{friend}",
    "/@{friend}/replies",
    "/@{me}/media",
    "/@{friend}/connection",
    "/@{far}/connection",
    "/@{far}",
    "/@{gone}",
    "/@{me}/{post}",
    "/posts/{post}/edit",
    "/posts/{post}/replies",
    "/posts/{post}/likes",
    "/posts/{post}/reposts",
    "/@{me}/followers",
    "/@{me}/following",
    "/@{friend}/followers",
    "/@{friend}/following",
    "/@{friend}/mutuals",
    "/@{friend}/common_following",
    "/@{friend}/followers_you_know",
    "/@{friend}/new_to_you",
    "/@{friend}/all_following",
    "/people/{id}/note",
    "/people/suggested",
    "/people/{id}/report",
    "/posts/{post}/report",
    "/people/{id}/moderate",
    "/posts/{others_post}/remove",
    "/members",
    "/groups",
    "/groups/joined",
    "/groups/new",
    "/groups/{club_id}/edit",
    "/groups/{club_id}/members",
    "/groups/{club_id}/requests",
    "/groups/{club_id}/barred",
    "/@{club}",
    "/@{club}/followers",
    "/@{member}/{in_club}",
    "/@{joined}",
    "/@{closed}",
    "/packs",
    "/packs/new",
    "/packs/{pack}",
    "/packs/{others}",
    "/packs/{pack}/edit",
    "/announcements",
    "/invitations",
    "/invitations/roster",
    "/invitations/roster/{roster}",
    "/moderation",
    "/settings/username",
    "/settings/archive",
    "/settings/archive/{archive}",
    "/accounts/3rdparty/",
    "/admin/site/decision/{decision}/change/",
    "/admin/site/announcement/add/",
    "/messages",
    "/messages/requests",
    "/messages/{id}",
    "/messages/{fan_id}",
    "/requests",
    "/requests/sent",
    "/blocks",
    "/mutes",
    "/settings",
    "/settings/profile",
    "/settings/privacy",
    "/settings/preferences",
    "/settings/access",
    "/settings/access/new",
    "/settings/export",
    "/settings/delete",
    "/settings/import",
    "/settings/import/{previewed}",
    "/settings/import/{finished}",
    "/accounts/email/",
    "/accounts/password/change/",
    "/accounts/2fa/",
    "/accounts/2fa/totp/activate/",
    "/accounts/reauthenticate/",
    "/accounts/logout/",
    "/oauth/authorize?response_type=code&client_id={client}",
    "/oauth/authorize?response_type=token&client_id={client}",
    "/admin/",
    "/admin/site/report/",
    "/admin/site/report/{report}/change/",
    "/admin/accounts/user/{my_id}/change/",
    "/admin/site/siteprofile/1/change/",
    "/admin/site/signuprequest/",
    "/admin/site/invitation/",
    "/admin/accounts/user/",
]
VISITOR_PAGES = [
    "/",
    "/about",
    "/@{me}",
    "/accounts/login/",
    "/accounts/signup/",
    "/accounts/password/reset/",
    "/accounts/password/reset/done/",
    "/accounts/confirm-email/{key}/",
    "/accounts/inactive/",
    "/welcome/waiting",
    "/invite/{code}",
    "/moderation/{suspension}",
    "/members",
    "/groups",
    "/@{club}",
    "/packs/{pack}",
    "/unsubscribe/{signed}",
    "/nowhere",
    "/public?max_id=x",
]
