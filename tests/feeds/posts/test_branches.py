"""A thread on its page."""

import re

import pytest

from feeds.models import Post
from feeds.posts.services.deletion import delete_posts
from feeds.posts.services.publishing import publish
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.people import make_user, signed_in


def reply(author, parent, text="Hello", **options):
    return publish(author_id=author.id, parent_id=parent, text=text, **options)


def outline(page):
    replies = page.context["thread"].replies
    return [(each.depth, each.post and each.post.row.text) for each in replies]


def test_replies_stand_in_their_branches_with_the_authors_own_first(alice, bob, carol, client):
    root = reply(alice, None)
    first, second = reply(bob, root, "first"), reply(carol, root, "second")
    reply(alice, root, "going on")
    answer = reply(alice, first, "answer")
    gone = reply(bob, answer, "gone")
    reply(carol, gone, "left"), reply(alice, gone, "right")
    reply(
        bob,
        reply(carol, second, "@bob hidden", visibility="private"),
        "below the hidden",
        visibility="public",
    )
    delete_posts(author_id=bob.id, post_ids=[gone])

    page = client.get(f"/@alice/{root}")

    assert outline(page) == [
        (0, "going on"),
        (0, "first"),
        (1, "answer"),
        (1, None),
        (2, "left"),
        (2, "right"),
        (0, "second"),
        (1, "below the hidden"),
    ]
    assert page.text.count("This post was deleted.") == 1
    assert "More replies" not in page.text


def test_every_reply_is_reached_once_by_pages_and_by_links_into_long_branches(alice, bob, client):
    root = reply(alice, None)
    direct = [reply(bob, root) for _ in range(50)]
    parent = direct[35]
    for _ in range(25):
        parent = reply(alice, parent)

    waiting, shown, sizes = [f"/@alice/{root}"], [], []
    while waiting:
        page = client.get(waiting.pop())
        shown += [each.id for each in page.context["thread"].replies]
        sizes.append(len(page.context["thread"].replies))
        waiting += re.findall(r'(?:rel="next"|more-replies[^"]*") href="([^"]+)', page.text)

    assert sorted(shown) == sorted(Post.objects.exclude(pk=root).values_list("pk", flat=True))
    assert sizes == [45, 14, 16]
    deepest = client.get(f"/@alice/{parent}")
    assert len(deepest.context["thread"].ancestors) == 20
    assert "Show earlier posts" in deepest.text


@pytest.mark.parametrize("is_deleted", [True, False])
def test_a_long_branch_is_reached_below_a_deleted_or_hidden_reply(alice, bob, client, is_deleted):
    root = reply(alice, None)
    gap = reply(bob, root, "Secret", visibility="public" if is_deleted else "private")
    below = {reply(bob, gap, visibility="public") for _ in range(45)}
    unanswered = reply(bob, root, "Secret", visibility="private")
    if is_deleted:
        delete_posts(author_id=bob.id, post_ids=[gap])

    waiting, shown = [f"/@alice/{root}"], set()
    while waiting:
        page = client.get(waiting.pop())
        assert "Secret" not in page.text
        shown |= {each.id for each in page.context["thread"].replies if each.post}
        waiting += re.findall(r'(?:rel="next"|more-replies[^"]*") href="([^"]+)', page.text)

    assert shown == below
    assert client.get(f"/posts/{unanswered}/replies").status_code == 404


def test_a_threads_page_costs_the_same_for_any_number_of_replies():
    def scenario(size):
        author = make_user()
        root, client = reply(author, None), signed_in(author)
        for _ in range(size):
            reply(author, root)
        client.get(address := f"/@{author.username}/{root}")
        with measured() as cost:
            assert len(outline(client.get(address))) == min(size, 40)
        return cost

    assert_same(*at_sizes(scenario, 3, 60), queries=6, round_trips=12)
