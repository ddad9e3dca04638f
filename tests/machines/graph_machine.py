"""Drives every relationship write, with faults in between, and compares all reads with a model."""

import os
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from unittest import mock

from django.conf import settings
from hypothesis import Phase, seed
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture import engine
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from accounts.models import User
from accounts.profiles.selectors import account_by_id
from core.db import sql
from core.db.paging import Cursor
from core.errors import Refused
from core.outbox import invalidations
from follows.index import selectors as profile_lists
from follows.relations import selectors
from tests.machines.graph_model import DEFAULT_OPTIONS, Graph, No, Person
from tests.machines.ways import ByAdmin, ByApi, ByOrm, Services
from tests.support import stores
from tests.support.people import make_user
from tests.support.races import stalled_after_commit

SEATS = 5
SEAT = st.integers(0, SEATS - 1)
WAY = st.sampled_from(["services", "api", "orm", "admin"])
# What happens to the cache before a write, or to the writer after its commit.
FAULT = st.sampled_from([None, None, None, "flush", "stall", "stall"]) | st.integers(0, 999)
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "shows_reposts": st.booleans(),
        "notifies": st.booleans(),
        "daily_cap": st.integers(0, 3),
    },
)
OWN_LISTS = vars(selectors)
SHRINK_SECONDS = float(os.environ.get("MACHINE_SHRINK_SECONDS", "120"))

tally = Counter()


def run(machine, *, examples, steps, covering):
    """Seed after seed until each step in `covering` has happened, and `MACHINE_MINUTES` are up.

    A failure is shrunk for `MACHINE_SHRINK_SECONDS` at most, and its shortest form is printed.
    """
    deadline = time.monotonic() + 60 * float(os.environ.get("MACHINE_MINUTES", "0"))
    limits = hypothesis_settings(
        max_examples=examples,
        stateful_step_count=steps,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
    )
    number = int(os.environ.get("MACHINE_SEED", "1"))
    tally.clear()
    while not all(tally[step] for step in covering) or time.monotonic() < deadline:
        assert tally["runs"] < 10 * examples or time.monotonic() < deadline, tally
        print(f"MACHINE_SEED={number}")
        with mock.patch.object(engine, "MAX_SHRINKING_SECONDS", SHRINK_SECONDS):
            run_state_machine_as_test(seed(number)(lambda: machine()), settings=limits)
        number += 1
    print(dict(sorted(tally.items())))
    return tally


def walk(select, size):
    """The items of every page, each of which must be full but for the last, and the total."""
    pages = [select(Cursor(size))]
    while pages[-1].next_id:
        assert len(pages[-1].items) == size
        pages.append(select(Cursor(size, max_id=pages[-1].next_id)))
    assert pages[-1].items or len(pages) == 1
    return [item for page in pages for item in page], pages[0].total


class GraphMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        stores.empty_all()
        # The same steps must do the same again for a failure to shrink, and ids are in the keys.
        sql.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), 1)", [User._meta.db_table])
        root = make_user(is_staff=True, is_superuser=True)
        self.ways = {
            "services": Services(),
            "api": ByApi(root),
            "orm": ByOrm(),
            "admin": ByAdmin(root),
        }
        self.graph = self.make_model()
        self.seats = [self.newcomer() for _ in range(SEATS)]
        self.stalled, self.page_size, self.steps = [], 1, 0
        tally["runs"] += 1

    def make_model(self):
        return Graph(settings.SOCIALGRAPH_MAX_FOLLOWS, settings.SOCIALGRAPH_MAX_BLOCKS)

    def newcomer(self, **fields):
        user = make_user(**fields)
        self.ways["api"].meet(user)
        self.graph.people[user.id] = Person()
        return user.id

    @property
    def present(self):
        return [id for id in self.seats if self.graph.here(id)]

    def attempt(self, action, fault):
        """Run a write under a fault, and say if it was accepted."""
        if fault == "flush":
            stores.flush()
        elif isinstance(fault, int) and (keys := sorted(stores.keys())):
            stores.cache.delete(keys[fault % len(keys)])
        try:
            if fault == "stall":
                with stalled_after_commit() as steps:
                    action()
                self.stalled += steps
                invalidations.replay_all()
            else:
                action()
        except Refused:
            return False
        return True

    def write(self, verb, way, fault, a, *arguments, **for_model):
        way = self.ways[way]
        accepted = self.attempt(partial(getattr(way, verb), a, *arguments), fault)
        allowed = False
        if self.graph.here(a) or not way.needs_sign_in or verb in ("suspend", "restore"):
            with suppress(No):
                getattr(self.graph, verb)(a, *arguments, **for_model)
                allowed = True
        # An operator's tools have no such refusals: they find no row, or show a form again.
        assert way.by_operator or accepted == allowed
        tally[verb if allowed else "refused"] += 1
        self.run_batches()

    def run_batches(self):
        stores.run_jobs()

    @initialize(
        locked=st.sets(SEAT, max_size=2),
        ties=st.lists(st.tuples(SEAT, SEAT), min_size=8, max_size=16),
    )
    def start_with_some_ties(self, locked, ties):
        for seat in locked:
            self.write("configure", "services", None, self.seats[seat], True, False)
        for a, b in ties:
            self.write("follow", "services", None, self.seats[a], self.seats[b], {})

    @rule(way=WAY, fault=FAULT, a=SEAT, b=SEAT, options=OPTIONS)
    def follow(self, way, fault, a, b, options):
        approved = self.ways[way].by_operator
        options = DEFAULT_OPTIONS | options if approved else options
        self.write("follow", way, fault, self.seats[a], self.seats[b], options, approved=approved)

    @rule(
        verb=st.sampled_from(
            ["unfollow", "remove", "approve", "reject", "block", "unblock", "unmute"]
        ),
        way=WAY,
        fault=FAULT,
        a=SEAT,
        b=SEAT,
    )
    def act_on_anyone(self, verb, way, fault, a, b):
        self.write(verb, way, fault, self.seats[a], self.seats[b])

    @rule(way=WAY, fault=FAULT, pick=st.integers(0, 999))
    def act_on_what_exists(self, way, fault, pick):
        graph = self.graph
        choices = [
            *(
                (verb, b, a)
                for a, b in graph.ties
                if graph.asks(a, b)
                for verb in ["approve"] * 4 + ["reject"]
            ),
            *(("unfollow", *ends) for ends in graph.ties),
            *(("remove", b, a) for a, b in graph.ties),
            *(("unblock", *ends) for ends in [*graph.blocks] * 5),
            *(("unmute", *ends) for ends in [*graph.mutes] * 3),
            *(("restore", id) for id in self.seats * 8 if not graph.here(id)),
        ]
        if choices:
            verb, *accounts = choices[pick % len(choices)]
            self.write(verb, way, fault, *accounts)

    @rule(
        verb=st.sampled_from(["unfollow", "remove"]),
        fault=FAULT,
        a=SEAT,
        seats=st.sets(SEAT, min_size=2, max_size=3),
    )
    def end_several(self, verb, fault, a, seats):
        a, ids = self.seats[a], [self.seats[seat] for seat in sorted(seats)]
        path = {"unfollow": "accounts/unfollow", "remove": "accounts/remove_from_followers"}[verb]
        assert self.attempt(
            partial(self.ways["api"].call, a, path, id=ids), fault
        ) == self.graph.here(a)
        for b in ids if self.graph.here(a) else ():
            getattr(self.graph, verb)(a, b)
        tally["several at once"] += 1
        self.run_batches()

    @rule(way=WAY, fault=FAULT, a=SEAT, b=SEAT, hides_notifications=st.booleans())
    def mute(self, way, fault, a, b, hides_notifications):
        self.write("mute", way, fault, self.seats[a], self.seats[b], hides_notifications)

    @rule(
        verb=st.sampled_from(["configure"] * 5 + ["suspend", "suspend", "restore", "delete"]),
        way=WAY,
        fault=FAULT,
        a=SEAT,
        flags=st.tuples(st.booleans(), st.booleans()),
    )
    def change_account(self, verb, way, fault, a, flags):
        self.write(verb, way, fault, self.seats[a], *(flags if verb == "configure" else ()))
        if self.seats[a] not in self.graph.people:
            self.seats[a] = self.newcomer()

    @rule(pick=st.integers(0, 999), page_size=st.integers(1, 4))
    def let_a_stalled_writer_go_on(self, pick, page_size):
        """Its effects were replayed long ago, and now arrive once more, out of order."""
        self.page_size = page_size
        if self.stalled:
            self.stalled.pop(pick % len(self.stalled))()
            tally["late effects"] += 1

    @invariant()
    def reads_equal_the_model(self):
        tally["steps"] += 1
        self.steps += 1
        for viewer in self.present:
            self.check_relationships(viewer)
            self.check_reads(viewer)

    def check_relationships(self, viewer):
        graph = self.graph
        found = selectors.relationships_by_id(viewer, self.seats)
        assert list(found) == self.present
        for id, each in found.items():
            counts = each.account.counts
            assert (counts.followers, counts.following) == (
                len(graph.followers(id)),
                len(graph.following(id)),
            )
            assert each.status == graph.status(viewer, id)
            for stance, ends in [(each.mine, (viewer, id)), (each.theirs, (id, viewer))]:
                mutes = ends in graph.mutes
                assert (stance.requests, stance.blocks) == (graph.asks(*ends), ends in graph.blocks)
                assert (stance.mutes, stance.mutes_notifications) == (
                    mutes,
                    mutes and ends in graph.quiet_mutes,
                )
                options = graph.ties[ends].options if ends in graph.ties else DEFAULT_OPTIONS
                assert {name: getattr(stance, name) for name in options} == options

    def check_reads(self, viewer):
        for name, expected in self.graph.own_lists(viewer).items():
            self.check_list(viewer, name, partial(OWN_LISTS[name], viewer), expected)
        for id in self.present:
            account = account_by_id(id)
            for name, expected in self.graph.profile_lists(viewer, id).items():
                select = partial(getattr(profile_lists, name), viewer, account)
                assert self.check_list(viewer, name, select, expected) == len(expected), name

    def check_list(self, viewer, name, select, expected):
        rows, total = walk(select, self.page_size)
        ids = [row.account.id for row in rows]
        assert sorted(ids) == sorted(expected), name
        assert [expected[id] for id in ids] == sorted(expected.values(), reverse=True), name
        assert [row.status for row in rows] == [self.graph.status(viewer, id) for id in ids], name
        return total

    def teardown(self):
        stores.assert_reconciled()
