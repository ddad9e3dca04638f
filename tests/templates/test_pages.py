import re

import pytest
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts.models import User
from feeds.models import Post
from feeds.posts.services import publish, repost
from follows.lists.services import create_list
from follows.models import Follow
from tests.support.costs import measured
from tests.support.images import picture
from tests.support.people import Api, follow, make_user, make_users, signed_in, suspend

MARKUP = "<script>alert(1)</script>"
SIGN_UP = {"email": "new@example.com", "password1": "long enough 42", "password2": "long enough 42"}


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/@bob",
        "/@bob/{post}",
        "/@alice/followers",
        "/@alice/following",
        "/@carol/common_following",
        "/@carol/new_to_you",
        "/@bob/mutuals",
        "/@alice/following?q=%22%3E%3Cscript%3E&order=%3Cscript%3E",
        "/@bob/",
        "/public/",
        "/mutuals",
        "/notifications",
        "/tags/%3Cscript%3E",
        "/posts/{post}/likes",
        "/compose",
        "/lists",
        "/requests",
        "/mutes",
        "/settings/delete",
        "/settings/profile",
        "/accounts/password/set/",
        "/api/docs/",
    ],
)
def test_pages_keep_text_as_text_and_have_nothing_inline(alice, carol, path):
    bob = make_user("bob", display_name=MARKUP, bio=MARKUP)
    for two in [(alice, bob), (bob, alice), (carol, bob)]:
        follow(*two)
    post = publish(author_id=bob.id, text=f"{MARKUP} @alice", warning=MARKUP)
    repost(author_id=bob.id, post_id=post)
    create_list(owner_id=alice.id, title=MARKUP)

    response = signed_in(alice).get(path.format(post=post))

    assert response.status_code == 200
    assert not re.search(r"<style|<script(?![^>]* src=)|<[^>]* (style|on\w+)=", response.text)


def test_a_profile_shows_counts_status_and_common_follows(alice, bob, carol):
    for two in [(alice, carol), (bob, carol), (bob, alice)]:
        follow(*two)

    page = signed_in(alice).get("/@BOB").text

    assert "Follows you" in page
    assert "You both follow 1 account: <bdi>carol</bdi>" in page
    assert '<strong id="following-count">2</strong>' in page


def test_a_profile_that_hides_its_lists_shows_nothing_from_them(alice, bob, carol):
    for two in [(alice, carol), (bob, carol), (carol, bob)]:
        follow(*two)
    client = signed_in(alice)
    assert "carol" in client.get("/@bob").text

    signed_in(bob).post("/settings/profile", {"hides_lists": "on"})

    for path in (
        "",
        "/followers",
        "/following",
        "/mutuals",
        "/followers_you_know",
        "/all_following",
    ):
        assert "carol" not in client.get(f"/@bob{path}").text


def test_a_suspended_profile_shows_only_its_name_and_what_one_can_undo(alice):
    follow(bob := make_user("bob", bio="My secret"), alice)
    suspend(bob)

    page = signed_in(alice).get("/@bob").text

    assert ("is suspended" in page, "Remove from followers" in page, "secret" in page) == (
        True,
        True,
        False,
    )


def test_a_button_pressed_after_signing_out_loads_the_whole_sign_in_page(bob, client):
    response = client.post(f"/people/{bob.id}/follow", headers={"HX-Request": "true"})

    assert response.headers["HX-Redirect"] == "/accounts/login/?next=/"


def test_a_list_pages_to_its_end(alice, client):
    fans = make_users(45)
    for fan in fans:
        follow(fan, alice)

    first = client.get("/@alice/followers")
    [query] = re.findall(r'rel="next" href="([^"]+)"', first.text)
    second = client.get(f"/@alice/followers{query}")

    shown = [row.account.id for page in (first, second) for row in page.context["page"]]
    assert shown == [fan.id for fan in reversed(fans)]
    assert 'rel="next"' not in second.text


@pytest.mark.parametrize("authors", [1, 20])
def test_a_warm_home_page_queries_only_for_the_sign_in_the_marker_and_the_bell(alice, authors):
    for author in make_users(authors):
        follow(alice, author)
        publish(author_id=author.id, text="Hello")
    client = signed_in(alice)
    client.get("/")

    with measured() as cost:
        assert len(client.get("/").context["page"].items) == authors

    assert cost == (4, 7)


def test_someone_who_follows_nobody_is_shown_who_posted(alice, bob):
    publish(author_id=bob.id, text="Hello")

    assert "@bob" in signed_in(alice).get("/").text


def test_a_refused_post_keeps_its_text_and_its_images(alice):
    client, image = signed_in(alice), SimpleUploadedFile("a.jpg", picture())

    response = client.post(
        "/compose", {"status": "x" * 501, "image0": image, "description0": "Flag"}
    )

    assert "500 characters at most, and this has 501" in response.text
    assert "x" * 501 in response.text
    assert not Post.objects.exists()
    [kept] = re.findall(r'name="media_ids\[]" value="(\d+)"', response.text)
    for _ in range(2):
        assert client.post("/compose", {"status": "x", "media_ids[]": kept, "key": "k"}).url == "/"
    assert Post.objects.get().image_ids == [int(kept)]


def test_one_bad_image_is_named_and_the_others_are_kept(alice):
    contents = [picture(), b"words", picture()]
    files = {f"image{n}": SimpleUploadedFile(f"{n}.jpg", each) for n, each in enumerate(contents)}

    page = signed_in(alice).post("/compose", {"status": "Hello", **files}).text

    assert ("1.jpg: That file is not" in page, page.count('name="media_ids[]"')) == (True, 2)


def test_a_reply_that_its_addressee_would_not_see_says_so(alice, bob):
    follow(alice, bob)
    post = publish(author_id=bob.id, text="Hello", visibility="private")

    assert "@bob does not follow you" in signed_in(alice).get(f"/@bob/{post}").text


def test_home_keeps_my_place_and_leads_back_to_it(alice, bob):
    follow(alice, bob)
    client, api = signed_in(alice), Api(alice)

    def write(number):
        return [publish(author_id=bob.id, text="Hello") for _ in range(number)][-1]

    def place():
        return int(api.get("markers", timeline="home")["home"]["last_read_id"])

    first = write(1)
    client.get("/")
    second = write(2)
    assert (place(), "You stopped here" in client.get("/").text, place()) == (first, True, second)

    newest = write(45)
    assert (f'href="?min_id={second}#' in client.get("/").text, place()) == (True, second)
    client.get(f"/?min_id={second}")
    assert place() == second + 20
    client.post(f"/posts/{newest}/mark_read")
    assert "Resume" not in client.get("/").text

    a_full_page = write(20)
    assert ("Resume" in client.get("/").text, place()) == (False, a_full_page)


def test_nobody_else_can_delete_a_post(alice, bob):
    post = publish(author_id=alice.id, text="Mine")

    response = signed_in(bob).post(f"/posts/{post}/delete", follow=True)

    assert "You have no such post." in response.text
    assert Post.objects.count() == 1


def test_buttons_need_a_sign_in_a_post_and_a_csrf_token(alice, bob, client):
    url = f"/people/{bob.id}/follow"
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(alice)

    assert client.post(url, {"next": "/@bob"}).url == "/accounts/login/?next=/%40bob"
    assert signed_in(alice).get(url).status_code == 405
    assert strict.post(url).status_code == 403
    assert not Follow.objects.exists()


@pytest.mark.parametrize("target", ["https://example.org/", "//example.org", "/\\example.org", "x"])
def test_a_button_never_leads_off_the_site(alice, bob, target):
    assert signed_in(alice).post(f"/people/{bob.id}/follow", {"next": target}).url == "/"


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/@nobody", 404),
        ("/@al%00ice", 404),
        ("/@alice/999", 404),
        (f"/@alice/{'9' * 30}", 404),
        ("/@alice?max_id=x", 400),
        (f"/@alice/followers?max_id={'9' * 30}", 400),
    ],
)
def test_a_bad_address_gets_an_error_page(alice, client, path, status):
    response = client.get(path)

    assert response.status_code == status
    assert "Go home" in response.text


@pytest.mark.parametrize("name", ["ALICE", "has space", "аlice", "x" * 31, ".dot"])  # noqa: RUF001
def test_sign_up_refuses_a_taken_or_malformed_name(alice, client, name):
    response = client.post("/accounts/signup/", {"username": name, **SIGN_UP})

    assert list(response.context["form"].errors) == ["username"]
    assert User.objects.count() == 1


def test_a_forgotten_password_is_reset_by_mail(client):
    Client().post("/accounts/signup/", {"username": "Newcomer", **SIGN_UP})

    client.post("/accounts/password/reset/", {"email": "new@example.com"})
    [link] = re.findall(r"http://\S+/key/\S+", mail.outbox[-1].body)
    client.post(
        client.get(link).url, {"password1": "another one 43", "password2": "another one 43"}
    )
    client.post("/accounts/login/", {"login": "newcomer", "password": "another one 43"})

    assert client.get("/").context["user"].username == "Newcomer"


def test_an_edited_profile_shows_at_once(alice, client):
    client.get("/@alice")

    signed_in(alice).post("/settings/profile", {"display_name": "Алиса", "bio": "a\r\n" * 250})

    assert "Алиса" in client.get("/@alice").text
