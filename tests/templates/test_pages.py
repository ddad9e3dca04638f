import re
import secrets

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from feeds.models import Post
from feeds.posts.services.publishing import publish
from follows.models import Follow
from tests.support.images import picture
from tests.support.people import Api, follow, make_user, make_users, signed_in, suspend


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

    signed_in(bob).post("/settings/privacy", {"hides_lists": "on", "default_visibility": "public"})

    for path in (
        "",
        "/followers",
        "/following",
        "/mutuals",
        "/followers_you_know",
        "/all_following",
    ):
        # The path's last step is from carol's list, which is open.
        page = re.sub(r'(?s)<ol class="path">.*</ol>', "", client.get(f"/@bob{path}").text)
        assert "carol" not in page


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

    texts = {"status": "Hello", "description0": "A flag", "description1": "A cat"}

    page = signed_in(alice).post("/compose", texts | files).text

    assert ("1.jpg: That file is not" in page, page.count('name="media_ids[]"')) == (True, 2)
    assert re.findall(r'name="description\d" value="(.*?)"', page) == ["A cat", ""]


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
    assert place() == Post.objects.filter(pk__gt=second).order_by("pk")[19].pk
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


def test_an_edited_profile_shows_at_once(alice, client):
    client.get("/@alice")

    signed_in(alice).post("/settings/profile", {"display_name": "Алиса", "bio": "a\r\n" * 250})

    assert "Алиса" in client.get("/@alice").text


def test_a_shared_link_previews_only_what_is_open(alice, client):
    posts = [
        publish(author_id=alice.id, text="The text", **options)
        for options in ({}, {"warning": "A warning"}, {"visibility": "private"})
    ]

    pages = [signed_in(alice).get(f"/@alice/{id}").text for id in posts]

    described = [re.findall(r'og:description" content="([^"]*)', page) for page in pages]
    assert described == [["The text"], ["A warning"], []]
    assert 'og:url" content="http://testserver/@alice"' in client.get("/@alice").text


def test_homes_first_load_is_small(alice, client):
    for author in make_users(20):
        follow(alice, author)
        publish(author_id=author.id, text=secrets.token_urlsafe(370))
    client.force_login(alice)
    html = client.get("/").text
    files = {"/", *re.findall(r'(?:href|src)="(/static/[^"#]+\.(?:css|js|svg))', html)}

    sent = [client.get(path, headers={"Accept-Encoding": "gzip"}).getvalue() for path in files]

    assert len(files) > 5
    assert sum(map(len, sent)) < 150_000
