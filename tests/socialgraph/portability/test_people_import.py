import csv
import gzip
import io
import json
import tracemalloc
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from core.errors import Refused
from core.outbox import jobs
from feeds.models import Notification
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from socialgraph.portability.export.views import DOWNLOADS
from socialgraph.portability.models import Import
from socialgraph.portability.people import services
from tests.support import stores
from tests.support.graphs import people
from tests.support.people import (
    Api,
    block,
    change,
    follow,
    make_user,
    mute,
    restore,
    signed_in,
    suspend,
)
from tests.support.races import in_parallel

FOLLOWS = ["Account address,Show boosts", "bob@testserver,true", "carol@testserver,false"]


def preview(user, content, name="people.csv"):
    file = SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())
    return signed_in(user).post("/settings/import", {"file": file}, follow=True)


def start(user, page, **choices):
    job = page.context["job"]
    data = {"kind": page.context["kind"] or "follows", **choices}
    signed_in(user).post(f"/settings/import/{job.pk}/start", data)
    return job


def run(user, content, name="people.csv", **choices):
    job = start(user, preview(user, content, name), **choices)
    stores.run_jobs()
    job.refresh_from_db()
    assert job.finished_at
    return list(job.rows.order_by("pk").values_list("outcome", flat=True))


def relationships(user):
    """All that an import can bring about, in words."""
    api = Api(user)
    paths = (f"accounts/{user.id}/following", "follow_requests/sent", "blocks", "mutes")
    names = {int(each["id"]): each["username"] for path in paths for each in api.get(path)}
    found = set()
    for each in api.get("accounts/relationships", **{"id[]": list(names)}):
        words = {
            "follows": each["following"],
            "asks": each["requested"],
            "no-boosts": each["following"] and not each["showing_reblogs"],
            "notify": each["notifying"],
            f"cap{each['daily_cap']}": each["daily_cap"],
            "blocks": each["blocking"],
            "mutes": each["muting"],
            "heard": each["muting"] and not each["muting_notifications"],
        }
        found.add(" ".join([names[int(each["id"])], *filter(words.get, words)]))
    for each in api.get("lists"):
        members = sorted(member["username"] for member in api.get(f"lists/{each['id']}/accounts"))
        found.add(f"{each['title']}: {' '.join(members)}")
    return found


def resaved(content):
    """As people and spreadsheets save it again."""
    text = content.decode("utf-8-sig").replace("\r\n", "\n")
    rows = list(csv.reader(text.splitlines()))

    def written(rows, **dialect):
        csv.writer(output := io.StringIO(), **dialect).writerows(rows)
        return output.getvalue()

    upper = [
        [c.upper() if "@" in c or (" " in c.strip() and "," not in c) else c for c in row]
        for row in rows
    ]
    padding = [""] * (len(rows[0]) - 1)
    yield from {
        "as it is": content,
        "BOM": text.encode("utf-8-sig"),
        "CRLF": written(rows).encode(),
        "semicolons": written(rows, delimiter=";").encode(),
        "all quoted": written(rows, quoting=csv.QUOTE_ALL).encode(),
        "upper case": written(upper).encode(),
        "blank rows": written(
            [each for row in rows for each in ([], ["", *padding], row)]
        ).encode(),
        "title row": written([["My people, December", *padding], [], *rows]).encode(),
        "UTF-16": written(rows, delimiter="\t").encode("utf-16"),
        "gzip": gzip.compress(content),
    }.items()


THREE = {"bob follows", "carol follows", "dave follows"}
SAMPLES = {
    "mastodon-following-1col.csv": THREE,
    "mastodon-following-2col.csv": {"bob follows", "carol follows no-boosts"},
    "mastodon-following-4col.csv": {"bob follows", "carol follows no-boosts notify"},
    "mastodon-following-edited.csv": {"bob follows"},
    "mastodon-blocked_accounts.csv": {"dave blocks", "erin blocks", "frank blocks"},
    "mastodon-muted_accounts.csv": {"dave mutes", "erin mutes heard"},
    "mastodon-lists.csv": {"bob follows", "carol follows", "Friends: bob carol", "Work, old: bob"},
    "misskey-following-1col.csv": THREE,
    "misskey-following.csv": THREE,
    "pleroma-friends.csv": THREE,
}


@pytest.mark.parametrize("name", SAMPLES)
def test_other_sites_files_however_they_were_saved(shared, name):
    people("bob", "carol", "dave", "erin", "frank")
    for way, content in resaved((shared / "import-samples" / name).read_bytes()):
        run(user := make_user(), content, name, confirms_all="on")
        assert relationships(user) == SAMPLES[name], way


def test_exports_of_x_and_instagram_are_recognised(shared, alice):
    files = sorted((shared / "import-samples").glob("[it][nw]*"))
    assert len(files) == 4
    for file in files:
        site = "X" if "twitter" in file.name else "Instagram"
        assert f"an export from {site}" in preview(alice, file.read_bytes(), file.name).text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n\n", "names nobody"),
        ("Account address\n", "names nobody"),
        ("bob\n" * 20_001, "20,000 rows at most"),
        (b"x" * (20 * 2**20 + 1), "20 MB at most"),
        (gzip.compress((b" " * 9_000 + b"\n") * 2_500), "20 MB at most"),
        (b"PK\x03\x04....", "zip archive"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "not a text file"),
        ('bob\n"carol\ndave', "Line 2: a quote"),
        ('[{"name": "bob"}]', "JSON or HTML"),
        ("#domain\nexample.org", "blocked sites"),
        ("a," * 4_000 + "\n" + "a,b,c\n" * 6_000, "20,000 rows at most"),
        (gzip.compress(b"bob\n")[:-4], "gzip file is truncated"),
        (gzip.compress(b"") * 100_000, "several parts"),
        (gzip.compress(b"bob\n") + bytes(2**20), "gzip file is damaged"),
        ("bob\n".encode("utf-16-le"), "UTF-16 with no BOM"),
        ('[{"name": "bob"}' + ', {"name": "bob"}' * 1_000 + "]", "JSON or HTML"),
    ],
    ids=range(16),
)
def test_an_unusable_file_is_refused_with_its_cause(alice, content, cause):
    assert cause in preview(alice, content).text
    assert not Import.objects.exists()


@pytest.mark.parametrize(
    ("make", "outcome"),
    [
        (lambda: gzip.compress((b"a," * 4_999 + b"a\n") * 2_000), "100,000 filled cells at most"),
        (lambda: b'"\n' + (b'",' + b"ab," * 3_000 + b'"\n') * 2_000 + b'"', "Line 1: it is longer"),
        (lambda: b"Account address\n" + (b"bob" + b",12" * 3_000 + b"\n") * 150, "150 rows"),
        (lambda: (b"bob" + b"," * 9_000 + b"\n") * 400, "400 rows"),
        (lambda: ("\N{GRINNING FACE}" + "x" * 9_000 + "\n").encode() * 2_000, "names nobody"),
    ],
    ids=["many names", "one row", "a wide sheet", "empty columns", "long cells"],
)
def test_a_file_is_never_held_in_memory(alice, make, outcome):
    file = io.BytesIO(make())
    tracemalloc.start()
    try:
        job = services.upload(account_id=alice.id, file=file, file_name="", host="")
        result = f"{job.rows.count()} rows"
    except Refused as refusal:
        result = str(refusal)
    finally:
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()

    assert peak < 15 * 2**20
    assert outcome in result


def test_lines_that_are_blank_or_inside_a_cell_are_no_rows(alice, bob):
    content = "Account address,Note\n" + ('bob,"' + "x\n" * 1_000 + '"\n' + ",\n" * 1_000) * 21

    assert preview(alice, content).context["progress"].total == 21


def test_every_part_of_a_gzip_is_read(alice, bob, carol):
    assert run(alice, gzip.compress(b"bob\n") + gzip.compress(b"carol\n")) == ["done", "done"]


def test_a_file_too_large_for_djangos_memory_is_read_from_disk(alice, bob, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0

    assert run(alice, gzip.compress(b"bob\n")) == ["done"]


def test_import_bad_rows(alice, bob, carol):
    outcomes = run(alice, "bob\nnobody\nalice\n@BOB\ncarol\nnot a name")

    assert outcomes == ["done", "unknown", "yourself", "duplicate", "done", "malformed"]
    assert relationships(alice) == {"bob follows", "carol follows"}
    page = signed_in(alice).get(f"/settings/import/{Import.objects.get().pk}").text
    assert all(reason in page for reason in ("No account here", "That is you", "an earlier row"))
    assert not Notification.objects.exists()


def test_import_near_limit(alice, settings):
    settings.SOCIALGRAPH_MAX_FOLLOWS, settings.SOCIALGRAPH_DAILY_FOLLOWS = 100, 1
    load_edges(NamedEdge("alice" if n < 90 else f"n{n}", f"n{n}") for n in range(105))

    def file(first, last):
        return "\n".join(f"n{n}" for n in range(first, last))

    assert run(alice, file(0, 95)) == ["unchanged"] * 90 + ["done"] * 5
    assert Api().counts(alice) == (0, 95)

    both = [start(alice, preview(alice, file(first, first + 5))) for first in (95, 100)]
    in_parallel([stores.run_jobs] * 2)

    reasons = [row.reason for job in both for row in job.rows.exclude(outcome="done")]
    assert Api().counts(alice) == (0, 100)
    assert reasons == ["An account can follow 100 others at most, requests included."] * 5


def test_a_handle_from_elsewhere_counts_only_when_confirmed(alice, bob, carol):
    page = preview(alice, "bob@example.org\ncarol@example.org\nbob@example.net")
    start(alice, page)
    assert not Import.objects.get().started_at

    rows = [row.pk for row, account in page.context["foreign"].shown if account.id == bob.id]
    job = start(alice, page, **{"confirmed[]": rows})
    stores.run_jobs()

    assert [row.outcome for row in job.rows.order_by("pk")] == ["done", "unconfirmed", "duplicate"]
    assert relationships(alice) == {"bob follows"}


def test_a_bare_column_waits_to_be_told_what_it_is(alice, bob):
    page = preview(alice, "bob")
    assert ("does not say what" in page.text, "these accounts</button>" in page.text) == (
        True,
        False,
    )

    job = preview(alice, "bob", "blocked_accounts.csv").context["job"]
    assert (
        "suggests something else: Blocks"
        in signed_in(alice).get(f"/settings/import/{job.pk}?kind=follows").text
    )


def test_a_file_of_follows_cannot_be_run_as_blocks(alice, bob):
    start(alice, preview(alice, "\n".join(FOLLOWS)), kind="blocks")

    assert not Import.objects.get().started_at


def test_a_flag_that_cannot_be_read_skips_its_row(alice, bob, carol):
    assert run(alice, "Account address;Show boosts\nbob;FALSCH\ncarol;") == ["bad_option", "done"]


def test_overwriting_removes_what_the_preview_said():
    the = people("me bob", "me carol", "me dave", "erin")
    api = Api(the.me)
    for title, member in (("Old", the.bob), ("Kept", the.dave)):
        api.post(f"lists/{api.post('lists', title=title)['id']}/accounts", account_ids=[member.id])
    content = "Account address,Show boosts\nerin,\ncarol@example.org,\ndave,"
    assert preview(the.me, content).context["surplus"] == 1

    run(the.me, content, overwrites="1")
    run(the.me, "Kept,erin@testserver", overwrites="1")

    assert relationships(the.me) == {"carol follows", "dave follows", "erin follows", "Kept: erin"}


def test_a_stopped_import_goes_no_further_and_nobody_else_can_touch_it(alice, bob, carol):
    job = start(alice, preview(alice, "bob\ncarol"))
    jobs.run_next(jobs.waiting())
    signed_in(bob).post(f"/settings/import/{job.pk}/discard", {"confirmed": ""})
    assert signed_in(bob).get(f"/settings/import/{job.pk}").status_code == 404

    signed_in(alice).post(f"/settings/import/{job.pk}/discard", {"confirmed": ""})
    stores.run_jobs()

    assert relationships(alice) == {"bob follows"}


def test_only_the_latest_imports_are_kept_for_a_week(alice, bob):
    for _ in range(12):
        services.upload(account_id=alice.id, file=io.BytesIO(b"bob"), file_name="", host="")
    assert Import.objects.count() == 10

    Import.objects.update(created_at=timezone.now() - timedelta(days=8))
    services.discard_old(timezone.now())

    assert not Import.objects.exists()


def download(user, name):
    return signed_in(user).get(f"/settings/export/{name}").getvalue().decode()


def test_an_export_imported_into_a_new_account_gives_the_same_relationships(
    alice, bob, carol, locked
):
    api = Api(alice)
    follow(alice, bob, shows_reposts=False, notifies=True, daily_cap=3)
    follow(alice, carol)
    follow(alice, locked)
    block(alice, make_user("foe"))
    mute(alice, carol, hides_notifications=False)
    mute(alice, make_user("loud"), expires_at=timezone.now() + timedelta(days=1))
    for title in ("=1+1", "'-x", '#朋友; "a", b', "Account address", "a@b"):
        api.post(f"lists/{api.post('lists', title=title)['id']}/accounts", account_ids=[bob.id])
    new = make_user("new")

    for name in (
        "following_accounts.csv",
        "blocked_accounts.csv",
        "muted_accounts.csv",
        "lists.csv",
    ):
        run(new, download(alice, name), name)

    assert relationships(new) == relationships(alice)
    assert len(relationships(new)) == 10
    assert [m["mute_expires_at"] for m in Api(new).get("mutes")] == [
        m["mute_expires_at"] for m in api.get("mutes")
    ]
    assert "'=1+1,bob@testserver\n" in download(alice, "lists.csv")


def test_exports_are_in_mastodons_form_and_everything_is_json(alice, bob):
    follow(alice, bob)
    follow(bob, alice)
    change(alice, bio="你好")
    post = Api(alice).publish("Mine", visibility="mutuals")

    assert download(alice, "following_accounts.csv") == (
        "Account address,Show boosts,Notify on new posts,Languages\nbob@testserver,true,false,\n"
    )
    assert download(alice, "followers.csv") == "Account address\nbob@testserver\n"
    everything = json.loads(download(alice, "everything.json"))
    assert (everything["profile"]["bio"], everything["followers"][0]["username"]) == ("你好", "bob")
    assert [(each["id"], each["text"]) for each in everything["posts"]] == [(post, "Mine")]
    assert "password" not in everything["profile"]


def test_overwriting_keeps_the_block_of_a_suspended_account_that_the_file_names(alice, bob, carol):
    block(alice, bob)
    suspend(bob)

    run(alice, "bob\ncarol", "blocks.csv", overwrites="on")

    restore(bob)
    assert set(Api(alice).walk("blocks")) == {bob.id, carol.id}


@pytest.mark.parametrize(
    ("content", "outcomes"),
    [
        ("bob\nhandle\ncarol", ["done", "unknown", "done"]),
        ("bob@testserver,carol", ["done", "bad_option"]),
        ("<3 friends,bob@testserver", ["done"]),
        ("List name,Account address,Hide notifications\nSome,bob@testserver,true", ["done"]),
    ],
    ids=[
        "a name like a heading",
        "a note like a name",
        "a title like markup",
        "another kind's column",
    ],
)
def test_what_only_looks_like_something_else_is_read_as_it_is(alice, bob, carol, content, outcomes):
    assert run(alice, content) == outcomes


def test_a_mute_that_has_ended_does_not_end_one_that_runs(alice, bob):
    mute(alice, bob)

    outcomes = run(alice, "Account address,Hide notifications,Ends\nbob,true,2020-01-01T00:00:00Z")

    assert (outcomes, Api(alice).walk("mutes")) == (["refused"], [bob.id])


def test_an_import_waits_for_a_confirmed_address(bob):
    newcomer = make_user(must_confirm_email=True)

    start(newcomer, preview(newcomer, "bob"))

    assert Import.objects.get().started_at is None


def test_downloads_are_limited(alice):
    client = signed_in(alice)

    statuses = [
        client.get("/settings/export/everything.json").status_code for _ in range(DOWNLOADS + 1)
    ]

    assert statuses == [200] * DOWNLOADS + [429]
