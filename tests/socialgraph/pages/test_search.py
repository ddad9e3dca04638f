# ruff: noqa: RUF001  # Other scripts' letters are the subject here.

import pytest
from django.db import connection, transaction
from django.db.models import Value

from accounts import search_text
from accounts.models import User
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from tests.support.people import Api, block, follow, make_user, suspend

PEOPLE = {
    "alice": "Alice Liddell",
    "albert": "",
    "tomas": "Tomás Ferreira",
    "mei": "陈梅",
    "olga": "Ольга Петрова",
    "noor": "نور السيد",
    "minjun": "김민준",
    "raj": "राजेश कुमार",
    "bo_b": "100% Bob",
}


def found(api, q, **query):
    return [account["username"] for account in api.get("accounts/search", q=q, **query)]


def test_people_are_found_by_either_name_in_any_script_and_through_typos():
    for name, display_name in PEOPLE.items():
        make_user(name, display_name=display_name)
    api = Api(make_user("viewer"))
    expected = {
        "alice": [
            "alice",
            "@ALICE",
            "alcie",
            "alise",
            "Lidell",
            "liddell alice",
            "alice@testserver",
        ],
        "albert": ["alb", "albret", "http://testserver/@albert"],
        "tomas": ["ferreira", "Tomas Fereira", "TOMÁS"],
        "mei": ["梅", "陈梅"],
        "olga": ["ольга", "Петрва"],
        "noor": ["السيد"],
        "minjun": ["민준"],
        "raj": ["कुमार"],
        "bo_b": ["100%", "bob"],
    }

    for name, queries in expected.items():
        assert {q: found(api, q) for q in queries} == {q: [name] for q in queries}
    for nothing in ("", "%", "_", "\\", "zzzz", "alice@elsewhere.example", "x" * 500):
        assert found(api, nothing) == [], nothing


def test_letters_that_do_not_decompose_are_found_by_their_plain_spelling(alice):
    spellings = {
        "Łoś": "los",
        "Bø": "bo",
        "Đỗ": "do",
        "Weiß": "weiss",
        "Sæ": "sae",
        "Işık": "isik",
        "Þór": "thor",
        "Əli": "eli",
        "ΦΩΣ": "φως",
    }
    api = Api(alice)
    users = {name: make_user(display_name=name).username for name in spellings}
    plain = make_user(display_name="Soren").username

    for name, typed in spellings.items():
        assert (found(api, typed), found(api, name)) == ([users[name]], [users[name]]), name
    assert found(api, "SØREN") == [plain]


def test_a_search_of_ones_own_list_folds_letters_too(alice):
    follow(alice, elk := make_user(display_name="Pan Łoś"))

    assert Api(alice).walk(f"accounts/{alice.id}/following", q="los") == [elk.id]


def test_python_folds_as_the_index_does():
    blocks = [(0x20, 0x250), (0x250, 0x2B0), (0x386, 0x3CF), (0x400, 0x500), (0x1E00, 0x1F00)]
    letters = "".join(chr(code) for block in blocks for code in range(*block))
    make_user()

    in_sql = User.objects.values_list(search_text.Folded(Value(letters)), flat=True).get()

    assert in_sql == search_text.fold(letters)


@transaction.atomic
def test_the_index_serves_the_folded_names():
    connection.cursor().execute("SET LOCAL enable_seqscan = off")
    people = User.objects.alias(text=search_text.SEARCH_TEXT)

    assert "account_search" in people.filter(text__trigram_word_similar="los").explain()


def test_those_i_follow_come_first_and_then_the_closest(alice):
    users = {name: make_user(name) for name in ("annabel", "anna", "hanna", "anna_b")}
    follow(alice, users["hanna"])
    api = Api(alice)

    assert found(api, "anna") == ["hanna", "anna", "anna_b", "annabel"]
    assert found(api, "anna", following=True) == ["hanna"]
    assert found(api, "anna", offset=1, limit=2) == ["anna", "anna_b"]


def test_an_exact_name_is_found_among_thousands_like_it(alice):
    load_edges(NamedEdge(f"sam_{n}", "sam" if n == 2_999 else "hub") for n in range(3_000))

    assert found(Api(alice), "sam")[0] == "sam"


def test_the_suspended_and_those_who_block_me_are_not_found(alice):
    suspend(make_user("sam1"))
    block(make_user("sam2"), alice)
    block(alice, make_user("sam3", discoverable=False))

    assert found(Api(alice), "sam", limit=1) == ["sam3"]


def test_hashtags_are_found_by_their_start_and_posts_by_their_address(alice, client):
    api = Api(alice)
    post = api.publish("#Bees #beer #cats")
    api.publish("#bees again")

    tags = Api().get("/api/v2/search", q="#BEE")["hashtags"]
    posts = Api().get("/api/v2/search", q=f"http://testserver/@alice/{post}")["statuses"]

    assert ([tag["name"] for tag in tags], posts[0]["id"]) == (["beer", "bees"], str(post))
    assert api.get("/api/v2/search", q="bee", type="accounts")["hashtags"] == []
    assert "@alice" in client.get("/search?q=alise").text


@pytest.mark.parametrize("q", ["a\0b", "x" * 501], ids=["null", "long"])
def test_a_bad_query_is_refused(alice, client, q):
    assert Api(alice).refusal("get", "accounts/search", q=q)[0] == 422
    assert client.get("/search", {"q": q}).status_code == 400
