import bz2
import gzip
import lzma
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from accounts.models import User
from accounts.profiles import former_names
from core.db import sql
from core.models import Outbox
from feeds.insights.audience import audience_of
from follows.models import Follow
from socialgraph.integrations.models import Delivery
from tests.support import stores
from tests.support.people import Api, block, change, follow, make_user, suspend
from tests.support.races import paused_at
from tests.support.receivers import Receiver

TWO = {("ann", "bo"), ("cy", "bo")}
MATRIX = "%%MatrixMarket matrix coordinate pattern"
NUMBERS = "".join(f"{n} 0\n" for n in range(1, 7))


@pytest.fixture
def load(tmp_path):
    def load(content, *flags):
        path = tmp_path / "edges"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return stores.manage("import_edges", path, *flags)

    return load


def follows():
    return set(Follow.objects.values_list("follower__username", "followee__username"))


@pytest.mark.parametrize(
    "content",
    [
        "ann bo\ncy bo",
        "# a comment\r\n# From\tTo\r\nann\tbo\r\n\r\ncy\tbo \r\n\r\n",
        "ann bo\rcy bo\r",
        "ann\tbo\ncy   bo\n",
        "% asym positive\n% 2 3 3\nann bo 1\ncy bo 1\n",
        "ann bo {'weight': 0.5, 'kind': \"it's\"}\ncy bo {}\n",
        "ann bo # the first\ncy bo\n",
        "ann,bo\ncy,bo\n",
        '# a, "quote\n"ann","bo"\t\n"cy","bo" \n',
        'source,target,note\nann,bo,"two\n# lines"\ncy,bo,\n',
        "ann, bo\n@cy, @bo\n",
        "source,target\nann,bo\ncy,bo\n",
        "Club follows\n\nann\tbo\ncy\tbo\n",
        "name,friend\nann,bo\ncy,bo\n",
        "source,target\nann,bo\nsource,target\ncy,bo\n",
        "Follows export\nann,bo\ncy,bo\n",
        "u,v\nann,bo\ncy,bo\n",
        "FROM TO\nann bo\ncy bo\n",
        "Target,Weight,Source\nbo,1,ann\nbo,2,cy\n",
        "user_id,follows\nann,bo\ncy,bo\n",
        "user_id,followed_by\nbo,ann\nbo,cy\n",
        "start,end,source,target\n1,2,ann,bo\n3,4,cy,bo\n",
        "source,target,candidate\nann,bo,di\ncy,bo,di\n",
        "Source,Target,Type\nann,bo,Directed\ncy,bo,Directed\n",
        "ann,bo,friend\ncy,bo,colleague\n",
        "user,follower\nbo,ann\nbo,cy\n",
        ",source,target\n0,ann,bo\n1,cy,bo\n",
        '\ufeff"Follower id";"Followee id"\r\n"ann";"bo"\r\n;\r\n"cy";"bo"\r\n',
        "sep=;\nsource;target\nann;bo\ncy;bo\n",
        "sep=;\nann;bo\ncy;bo\n",
        "Club follows;\n;\nsource;target\nann;bo\ncy;bo\n",
        "Club follows\nsource,target\nann,bo\ncy,bo\n",
        "Follows from us to them\nann,bo\ncy,bo\n",
        "Who follows whom, 2024\n\nsource,target\nann,bo\ncy,bo\n",
        "Our club's follows,\nann,bo\ncy,bo\n",
        'source,target,note\nann,bo,"two\nlines"\ncy,bo,\n',
        "source\ttarget\nann\tbo\ncy\tbo\n".encode("utf-16"),
        "# caf\xe9\nann bo\ncy bo\n".encode("latin-1"),
        gzip.compress(b"ann bo\ncy bo\n", mtime=0),
    ],
    ids=repr,
)
def test_every_form_of_an_edge_list_gives_the_same_follows(load, content):
    load(content)

    assert follows() == TWO
    assert User.objects.count() == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_character_or_a_line_end_may_lie_across_two_chunks(load, monkeypatch, encoding):
    monkeypatch.setattr("socialgraph.portability.lines.CHUNK_BYTES", 1)

    with pytest.raises(CommandError, match="Line 3: '朋友' cannot be a username"):
        load("ann bo\r\ncy bo\r\nbo 朋友\r\n".encode(encoding))


def test_the_summary_accounts_for_every_row(load):
    output = load("0 1\n0 1\n1 0\n2 2\nAnn 0\nANN 0\n3.0 0\n")

    assert output.splitlines() == [
        "accounts: 5 (5 new)",
        "follows: 4 (4 new)",
        "self loops: 1 (skipped)",
        "duplicates: 2 (skipped)",
    ]
    assert follows() == {("u0", "u1"), ("u1", "u0"), ("Ann", "u0"), ("u3", "u0")}
    assert not any(user.has_usable_password() for user in User.objects.all())


def test_a_title_above_a_single_row_is_no_edge(load):
    load("Follows export\nann,bo\n")

    assert follows() == {("ann", "bo")}


def test_the_command_says_how_it_read_the_first_edge(tmp_path, capsys):
    (tmp_path / "edges").write_text("Quelle Ziel weight\n1 2 3\n")

    call_command("import_edges", tmp_path / "edges", verbosity=0)

    note = "The first edge is on line 2: @u1 follows @u2. Its other cells were ignored.\n"
    assert capsys.readouterr().err == note


def test_rows_that_meet_an_obstacle_are_skipped_and_counted(load, settings, alice, bob, carol):
    settings.SOCIALGRAPH_MAX_FOLLOWS = 3
    locked, gone = make_user("locked", locked=True), make_user("gone")
    follow(alice, locked)
    follow(alice, carol)
    block(bob, carol)
    suspend(gone)
    rows = ["bob carol", "carol bob", "bob locked", "bob gone", "gone bob", "alice carol"]
    rows += ["alice bob", "alice a", "new a", "new b", "new c", "new d"]

    assert load("\n".join(rows)).splitlines()[1:] == [
        "follows: 5 (4 new)",
        "self loops: 0 (skipped)",
        "duplicates: 0 (skipped)",
        "suspended: 2 (skipped)",
        "blocked: 2 (skipped)",
        "locked: 1 (skipped)",
        "over the follow limit: 2 (skipped)",
    ]
    assert follows() == {("alice", "carol"), ("alice", "bob"), *(("new", name) for name in "abc")}
    assert "differences found: 0" in stores.manage("reconcile", "--check")


def test_a_reader_beside_an_import_caches_no_account_without_its_counts(load):
    upcoming = make_user().id + 2

    with paused_at("accounts read, and not their counts", meanwhile=lambda: load("ann bo\n")):
        Api().request("get", f"accounts/{upcoming}")

    assert Api().get(f"accounts/{upcoming}")["followers_count"] == 1


def test_a_header_in_unknown_words_is_told_from_the_numbers_below(load):
    load("Quelle Ziel\n" + NUMBERS, "--prefix", "node")

    assert follows() == {(f"node{n}", "node0") for n in range(1, 7)}


@pytest.mark.parametrize(
    "arguments", [("ann bo\nbo ann\n", "--undirected"), ("% sym\nann bo\nbo ann\n",)]
)
def test_an_undirected_row_stands_for_both_ways(load, arguments):
    assert "duplicates: 1" in load(*arguments)
    assert follows() == {("ann", "bo"), ("bo", "ann")}


@pytest.mark.parametrize(
    "content",
    [
        "% asym\nann bo 1 1700000100\ncy bo 1 1700000000\n",
        "ann bo 1700000100\ncy bo 1700000000\n",
        "ann,bo,1700000100000\ncy,bo,1700000000000\n",
        "ann bo 2023-11-14 22:15:00\ncy bo 2023-11-14 22:13:20\n",
        "ann bo 2023-11-14 22:15:00 UTC\ncy bo 2023-11-15 00:13:20 +02:00\n",
        "u,v,date,time\nann,bo,2023-11-14,22:15:00\ncy,bo,2023-11-14,22:13:20\n",
        "u,v,end_date,created_at\nann,bo,2030-01-01,1700000100\ncy,bo,2031-01-01,1700000000\n",
        "created_at;from;to\n2023-11-14 22:15:00;ann;bo\n2023-11-15T00:13:20+02:00;cy;bo\n",
        "ann bo 2023-11-14 10:15:00 PM\ncy bo 2023-11-14 11:13:20 PM +01:00\n",
        "from;to;date\nann;bo;01.12.2023\ncy;bo;14.11.2023 22:13:20\n",
        "from,to,date\nann,bo,12/1/2023\ncy,bo,11/14/2023 10:13:20 PM\n",
        "ann bo 1 Dec 2023\ncy bo 14 Nov 2023 22:13:20\n",
        "ann\tbo\tDec 1, 2023\ncy\tbo\tNov 14, 2023 22:13:20\n",
        "ann,bo,1-Dec-2023\ncy,bo,14 November 2023 22:13:20\n",
        'from,to,date\nann,bo,"Dec 1, 2023"\ncy,bo,"Nov 14, 2023, 22:13:20 UTC"\n',
        "source,target,Follow date\nann,bo,2023/11/14 22:15\ncy,bo,2023/11/14 22:13:20\n",
    ],
)
def test_a_time_column_dates_and_orders_the_follows(load, content):
    load(content)

    bo = User.objects.get(username="bo")
    assert [row["username"] for row in Api().get(f"accounts/{bo.id}/followers")] == ["ann", "cy"]
    assert Follow.objects.earliest("id").created_at == datetime(
        2023, 11, 14, 22, 13, 20, tzinfo=UTC
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ann bo\n\n# note\nalone\n", "Line 4: expected two accounts"),
        ("alone\nann bo\n", "Line 1: expected two accounts"),
        ("alone\n" + NUMBERS, "Line 1: expected two accounts"),
        ("ann,bo\ncy,\n", "Line 2: an account's name is missing"),
        ("ann bo\ncy b#o\n", "Line 2: 'b#o' cannot be a username"),
        ("ann bo\ncy b\0\n", "Line 2: this is not a text file"),
        ("ann bo\n".encode("utf-16-le"), "Line 1: .* UTF-16 with no BOM"),
        ('"ann" ,"bo"\n', "Line 1: a quote is out of place"),
        ('"Best" people\nann,bo\ncy,bo\n', "Line 1: a quote is out of place"),
        ('u,v,note\nann,bo,"x\n' + "cy,bo,\n" * 2_000, "Line 2: .* or a quote is never closed"),
        ("Ann Lee Bo Kim\n", "Line 1: after two accounts, 'Bo'"),
        ("ann bo\nAnn Lee Bo Kim\n", "Line 2: the third cell may be an account"),
        ("ann bo 2023-11-14 10:15:00 CST\n", "Line 1: cannot read '2023-11-14 10:15:00 CST'"),
        ("from,to,date\nann,bo,31/01/2024\ncy,bo,01/31/2024\n", "Line 2: .* does not settle"),
        ("from,to,date\nann,bo,Jan 2024\n", "Line 2: cannot read 'Jan 2024' as a time"),
        ("from,to,date\nann,bo,31/01/24\n", "Line 2: cannot read '31/01/24' as a time"),
        (
            "from,to,date\n" + "ann,bo,31/01/2024\n" * 1_000 + "cy,bo,01/31/2024\n",
            "Line 1002: cannot read '01/31/2024' as a time",
        ),
        ('u,v,note\nann,bo,"x\ncy,bo,\ndi,bo,"y"\n', "Line 2: a quote is out of place"),
        (f"{MATRIX} general\n3 3 3\n2 1\n3 2\n", "Line 2: .* should have 3 entries, and has 2"),
        (f"{MATRIX} general\n3 4 1\n2 1\n", "Line 2: this is a bipartite graph"),
        (f"{MATRIX} general\n2 1\n", "Line 2: expected the matrix's numbers"),
        ("%%MatrixMarket matrix array real general\n1 1\n1\n", "Line 1: .* 'matrix coordinate'"),
        ("1,2\nNaN,2\n", "Line 2: 'NaN' is neither"),
        ("1,2\n#REF!,2\n", "Line 2: '#REF!' cannot be"),
        ("1 2\n1.5 2\n", "Line 2: '1.5' is neither"),
        ("1,2\n9E+18,2\n", "Line 2: '9E\\+18' is neither"),
        ("from,to,date\nann,bo,01/02/2024\n", "Line 2: cannot read '01/02/2024' as a time"),
        ("from,to,date\nann,bo,45322.39\n", "Line 2: cannot read '45322.39' as a time"),
        ("ann bo 1 1700000000\ncy bo 1 soon\n", "Line 2: cannot read 'soon' as a time"),
        (
            'from,to,note\nann,bo,"never closed\ncy,bo,\n',
            "Line 2: a quote is out of place, or is never closed",
        ),
        ("% bip unweighted\n1 1\n", "Line 1: this is a bipartite graph"),
        ("ann bo\n" + "x" * 20_000, "Line 2: it is longer than"),
        (NUMBERS * 2_000 + "oops\n", "Line 12001: expected two accounts"),
        (
            gzip.compress(NUMBERS.encode() * 2_000, mtime=0)[:-8],
            "Line 12001: the gzip file is truncated",
        ),
        (gzip.compress(b"", mtime=0)[:10] + b"not a gzip", "Line 1: the gzip file is damaged"),
        (b"PK\x03\x04workbook", "a zip archive or a workbook"),
        (bz2.compress(b"ann bo\n"), "compressed with bzip2"),
        (lzma.compress(b"ann bo\n"), "compressed with xz"),
        ("# nothing\n", "holds no edges"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_file_is_named_and_nothing_is_stored(load, content, message):
    with pytest.raises(CommandError, match=message):
        load(content)

    assert (User.objects.count(), Follow.objects.count()) == (0, 0)


def pairs(text):
    return {tuple(pair.split(">")) for pair in text.split()}


@pytest.mark.parametrize(
    ("content", "flags", "expected"),
    [
        ("user2,user1\nuser3,user4\n", "--no-header", "user2>user1 user3>user4"),
        ("user1,user2\nann,bo\n", "--header", "ann>bo"),
        ("Quelle,Ziel\nann,bo\ncy,bo\n", "--header", "ann>bo cy>bo"),
        ("wer wen\nann bo\nwer wen\ncy bo\n", "--header", "ann>bo cy>bo"),
        ("0,1\nann,bo\ncy,bo\n", "--header", "ann>bo cy>bo"),
        ("Follows,2024\ntarget,source\nbo,ann\n", "--header", "ann>bo"),
        ("Person A,Person B\nann,bo\n", "--header", "ann>bo"),
        ("v u\nu w\n", "--no-header", "v>u u>w"),
        ("source,target\nann,target\n", "--header", "ann>target"),
        ("ann bo\n" + "1 2\n" * 2_000 + "1 ann\n", "--no-header", "ann>bo u1>u2 u1>ann"),
        ("user2,user1\n1,2\n", "--columns 2,1", "u2>u1"),
        ("target,other\n1,2\n", "--columns 2,1", "u2>u1"),
        ("user,is_followed_by\n1,2\n", "--columns 2,1", "u2>u1"),
        ("account,fan\n1,2\n", "--columns 2,1", "u2>u1"),
        ("leader,subscriber\n1,2\n", "--columns 2,1", "u2>u1"),
        ("id,a,b\n1,801,802\n", "--columns 2,3", "u801>u802"),
        ("Jahr Quelle Ziel\n2024 1 2\n", "--columns 2,3", "u1>u2"),
        ("source,follower,followee\nweb,ann,bo\n", "--columns 2,3", "ann>bo"),
        ("u,v,end_date,start_date\nann,bo,x,2024-01-31\n", "--columns 1,2,4", "ann>bo"),
        ("0,ann,bo\n1,cy,bo\n", "--columns 2,3", "ann>bo cy>bo"),
        ("".join(f"{n},7,8\n" for n in range(10)), "--columns 2,3", "u7>u8"),
        ("1 2 3\n2 3\n", "--columns 1,2", "u1>u2 u2>u3"),
        ("ann,bo,cy\ncy,ann,bo\n", "--columns 1,2", "ann>bo cy>ann"),
        ("ann bo friend\ncy bo foe\n", "--columns 1,2", "ann>bo cy>bo"),
        ("Source,Target,Type\nann,bo,Undirected\n", "--undirected", "ann>bo bo>ann"),
        ("Source,Target,Type\nann,bo,Undirected\n", "--directed", "ann>bo"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_ambiguous_file_is_refused_with_the_flag_that_settles_it(load, content, flags, expected):
    with pytest.raises(CommandError, match=flags.split()[0]):
        load(content)
    assert not User.objects.exists()

    load(content, *flags.split())
    assert follows() == pairs(expected)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("user2,user1\nuser3,user1\n", "user2>user1 user3>user1"),
        ("user2 user1 1\nuser3 user4 1\n", "user2>user1 user3>user4"),
        ("@wer,@wen\n@ann,@bo\n", "wer>wen ann>bo"),
        ("wer wen\n" + "ann bo\n" * 2_000 + "ann WEN\n", "wer>wen ann>bo ann>wen"),
        ("BZhang bo 1\n", "BZhang>bo"),
        ("weight,node1,node2\n5,1,2\n", "u1>u2"),
        (f"{MATRIX} symmetric\n3 3 2\n2 1\n3 2\n", "u2>u1 u1>u2 u3>u2 u2>u3"),
        (f"{MATRIX} general\n% a note\n9 9 2\n2 1\n3 2\n", "u2>u1 u3>u2"),
        ("%MatrixMarket matrix coordinate real skew-symmetric\n9 9 1\n2 1 -1\n", "u2>u1 u1>u2"),
        ("# Undirected graph: dblp.txt\n1\t2\n", "u1>u2 u2>u1"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_settles_itself_needs_no_flag(load, content, expected):
    load(content)

    assert follows() == pairs(expected)
    assert User.objects.count() == len(set().union(*pairs(expected)))


@pytest.mark.parametrize("columns", ["1", "0,1", "1,1", "a,b", "1,2,3,4"])
def test_columns_are_two_or_three_different_numbers(load, columns):
    with pytest.raises(CommandError, match="two or three different numbers"):
        load("ann bo\n", "--columns", columns)


def test_a_dry_run_says_what_the_real_one_does_and_stores_nothing(
    load, settings, alice, bob, locked
):
    settings.SOCIALGRAPH_MAX_FOLLOWS = 2
    follow(alice, bob)
    stores.run_jobs()
    content = "alice bob\nalice locked\nalice new\nalice more\nnew bob\nnew bob\nnew new\n"

    *summary, last = load(content, "--dry-run").splitlines()

    assert last == "This was a dry run. Nothing was stored."
    assert (User.objects.count(), follows(), Outbox.objects.count()) == (3, pairs("alice>bob"), 0)
    assert summary[:2] == ["accounts: 5 (2 new)", "follows: 3 (2 new)"]
    assert summary == load(content).splitlines()


def test_a_dry_run_refuses_what_the_real_one_would(load):
    make_user("ann", password="her own")

    with pytest.raises(CommandError, match="--merge"):
        load("ann bo\n", "--dry-run")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match="absent: No such file"):
        stores.manage("import_edges", tmp_path / "absent")


def test_a_second_run_changes_nothing(load):
    def tables():
        return [
            sql.rows(f"SELECT * FROM {name} ORDER BY id")
            for name in ("account", "user_stat", "follow")
        ]

    load(NUMBERS)
    before = tables()

    assert "accounts: 7 (0 new)\nfollows: 6 (0 new)" in load(NUMBERS)
    assert tables() == before


@pytest.mark.parametrize("kind", ["is_topic", "is_for_members"])
def test_a_group_or_a_private_keys_account_is_joined_only_with_merge(load, kind):
    User.objects.create_user("ann", **{kind: True})

    with pytest.raises(CommandError, match="--merge"):
        load("ann bo\n", "--no-header")


def test_a_name_that_is_kept_for_its_former_owner_is_refused(load, alice):
    former_names.give_up("ann", alice.id)

    with pytest.raises(CommandError, match="Ann was given up lately"):
        load("Ann bo\n", "--no-header", "--merge")


def test_a_person_who_signed_up_is_joined_only_with_merge(load):
    make_user("Ann", password="her own")

    with pytest.raises(CommandError, match=r"signed up under names in this list \(Ann\).*--merge"):
        load("ann bo\n")
    assert User.objects.count() == 1

    load("ann bo\n", "--merge")
    assert follows() == {("Ann", "bo")}
    assert User.objects.get(username="Ann").check_password("her own")


def test_on_a_live_site_every_cached_answer_is_right_when_it_ends(load, alice, bob, carol):
    follow(carol, bob)
    post, api = Api(bob).publish(), Api(alice)
    stores.run_jobs()

    def seen():
        return api.status(bob), api.counts(bob), api.lists(bob), api.walk("timelines/home")

    assert seen() == ("none", (1, 0), ([carol.id], []), [])
    with paused_at("import about to commit", meanwhile=seen):
        load("carol bob\nalice bob\nbob alice\n")

    assert seen() == ("mutual", (2, 1), ([alice.id, carol.id], [alice.id]), [post])
    assert not Outbox.objects.exclude(queue="graph").exists()


def test_a_large_first_load_leaves_the_table_with_all_of_its_indexes(load):
    def indexes():
        with connection.cursor() as cursor:
            return connection.introspection.get_constraints(cursor, "follow")

    before = indexes()

    load("".join(f"{a} {b}\n" for a in range(320) for b in range(320)))

    assert Follow.objects.count() == 320 * 319
    assert indexes() == before


def test_it_holds_no_account_and_heeds_what_happens_meanwhile(load, alice, bob, carol):
    def live_writes():
        block(bob, alice)
        follow(carol, alice)

    with paused_at("import about to commit", meanwhile=live_writes):
        said = load("alice bob\ncarol alice\nnew1 new2\nnew3 carol\n")

    assert follows() == {("carol", "alice"), ("new1", "new2"), ("new3", "carol")}
    assert ("follows: 3 (2 new)" in said, "blocked: 1 (skipped)" in said) == (True, True)
    stores.assert_reconciled()


OBSTACLES = {
    "suspended": lambda alice, bob: suspend(bob),
    "blocked": lambda alice, bob: block(bob, alice),
    "locked": lambda alice, bob: change(bob, locked=True),
    "over the follow limit": lambda alice, bob: follow(alice, make_user()),
}


@pytest.mark.parametrize("name", OBSTACLES)
def test_an_obstacle_is_the_same_if_it_comes_after_the_check(load, settings, alice, bob, name):
    settings.SOCIALGRAPH_MAX_FOLLOWS = 1

    with paused_at("import about to add follows", lambda: OBSTACLES[name](alice, bob)):
        said = load("alice bob\n")

    assert said.endswith(f"{name}: 1 (skipped)\n")
    assert load("alice bob\n") == said
    assert ("alice", "bob") not in follows()


@pytest.mark.parametrize(
    ("point", "said", "stored"),
    [
        ("import about to commit", "Nothing was stored.", set()),
        ("import about to add follows", "A part of it is stored. Run it again", {("cy", "di")}),
    ],
)
@pytest.mark.parametrize("way", ["Ctrl-C", "PostgreSQL"])
def test_a_stopped_import_says_what_is_stored(tmp_path, capsys, alice, way, point, said, stored):
    (file := tmp_path / "edges").write_text("alice cy\ncy di\n")
    [(backend,)] = sql.rows("SELECT pg_backend_pid()")

    def stop():
        if way == "Ctrl-C":
            raise KeyboardInterrupt
        sql.execute("SELECT pg_terminate_backend(%s, 10000)", [backend])

    with paused_at(point, stop), pytest.raises((KeyboardInterrupt, CommandError)) as stopped:
        call_command("import_edges", file, verbosity=0)

    connection.close()
    assert said in capsys.readouterr().err + str(stopped.value)
    assert follows() == stored
    stores.manage("import_edges", file)
    assert follows() == {("alice", "cy"), ("cy", "di")}
    stores.assert_reconciled()


def test_an_audience_has_the_imported_followers_who_come_after_a_live_one(
    load, settings, alice, bob, carol
):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = 1
    follow(make_user(), bob), follow(make_user(), carol)

    with paused_at("import about to add follows", lambda: (follow(alice, bob), stores.run_jobs())):
        load("new1 bob\nnew2 bob\n")
    stores.run_jobs()

    assert audience_of(alice.id, [bob.id, carol.id]).size == 5


def test_follows_of_old_and_new_accounts_share_one_order_of_time_and_are_no_events(load, alice):
    Receiver()

    load("source,target,date\nnew1,star,2021-01-01\nalice,star,2020-01-01\nnew2,star,2019-01-01\n")

    star = User.objects.get(username="star")
    names = [each["username"] for each in Api().get(f"accounts/{star.id}/followers")]
    assert (names, Delivery.objects.count()) == (["new1", "alice", "new2"], 0)
