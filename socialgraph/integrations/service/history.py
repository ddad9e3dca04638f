"""Loads a product's past posts, in one write. Each is stored, is there already, or is refused."""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter

from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.auth.service_keys import ids_by_external_id
from accounts.profiles.cache import Account
from accounts.profiles.selectors import accounts_by_id
from accounts.states import account_states
from core import outbox
from core.db import locks
from core.errors import Refused
from feeds.models import Post
from feeds.posts.selectors.refs import post_ids_by_ref
from feeds.posts.services import backdating, topics
from feeds.posts.services.content import fill
from follows.models import Block
from socialgraph.integrations.service.services import not_the_keys


@dataclass
class Entry:
    """What was sent of a post, with external ids, and then what became of it."""

    account: str
    ref: str
    created_at: datetime
    text: str = ""
    data: str = ""
    to: Sequence[str] = ()
    visibility: str | None = None

    post: Post = field(default_factory=Post)
    relays: Sequence[Post] = ()
    is_new: bool = False
    refusal: Refused | None = None


def load(*, key_id: int, entries: Sequence[Entry]) -> None:
    """A locked topic's approval is taken as given, since its members may have changed since."""
    ids = ids_by_external_id(key_id, {id for each in entries for id in (each.account, *each.to)})
    for entry in entries:  # Before the locks, which others wait for.
        with _noting_refusal(entry):
            if entry.account not in ids:
                raise not_the_keys("account")
            entry.post.author_id = ids[entry.account]
            fill(entry.post, {"text": entry.text, "data": entry.data})
    with outbox.atomic(outbox.SITE):
        locks.acquire(exclusive=ids.values())
        present = accounts_by_id(list(ids.values()))
        accounts = {name: present[id] for name, id in ids.items() if id in present}
        if new := sorted(_those_to_store(entries, accounts, ids), key=attrgetter("created_at")):
            backdating.insert([post for entry in new for post in (entry.post, *entry.relays)])


def _those_to_store(
    entries: Sequence[Entry], accounts: Mapping[str, Account], ids: Mapping[str, int]
) -> Iterator[Entry]:
    keys = [(ids.get(entry.account, 0), entry.ref) for entry in entries]
    stored = {key: Post(pk=own[0]) for key, own in post_ids_by_ref(set(keys)).items()}
    states = account_states(account.id for account in accounts.values())
    blocks = _blocks_with_topics(accounts.values())
    for key, entry in zip(keys, entries, strict=True):
        if key in stored:
            entry.post, entry.refusal = stored[key], None
        elif not entry.refusal:
            with _noting_refusal(entry):
                _place(entry, accounts, blocks)
                entry.post.quote_policy = states[entry.post.author_id].quote_policy
                stored[key], entry.is_new = entry.post, True
                yield entry


def _place(entry: Entry, accounts: Mapping[str, Account], blocks: Set[frozenset[int]]) -> None:
    """Give its post an audience and relays. Raises `Refused`."""
    if (author := accounts.get(entry.account)) is None:
        raise Refused(_("That account is suspended."), parameter="account")
    post, targets = entry.post, []
    for name in entry.to:
        if (topic := accounts.get(name)) is None or not topic.is_topic:
            raise Refused(_("this key has no topic %(name)s."), parameter="to", name=name)
        if frozenset([author.id, topic.id]) in blocks:
            raise topics.blocked_from(topic)
        targets.append(topic)
    post.ref, post.created_at = entry.ref, entry.created_at
    post.visibility = entry.visibility or author.default_visibility
    entry.relays = topics.place(post, targets, author)


def _blocks_with_topics(accounts: Collection[Account]) -> set[frozenset[int]]:
    ids = [account.id for account in accounts]
    topic_ids = [account.id for account in accounts if account.is_topic]
    either_way = Q(account_id__in=topic_ids, target_id__in=ids) | Q(
        account_id__in=ids, target_id__in=topic_ids
    )
    return set(map(frozenset, Block.objects.filter(either_way).values_list("account", "target")))


@contextmanager
def _noting_refusal(entry: Entry) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        entry.refusal = refusal
