"""What a release stored opens whole under today's code, by an upgrade and from a backup.

`fill.py` made each fixture. A fixture is never made again: a new format gets one of its own.
"""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path
from shutil import unpack_archive

import pytest
from django.conf import settings

from socialgraph.embedded import postgres, programs, services
from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import free_port
from tests.releases.visiting import Site, Visitor, one_time_code
from tests.support.receivers import Receiver

FIXTURES = sorted(Path(__file__).parent.glob("format-*.tar.xz"))
# What a migration changes on purpose, by table and column. Every other stored value must stay.
MIGRATED = {
    "post": ["place_in_day"],
    "django_content_type": ["app_label"],
    "django_session": ["session_data"],
}
RENAMED = {"outbox": {"cursor": "progress"}, "post_tally": {"entries": "posts"}}
# Whatever the fixture holds, the old home also gets a grant on each model that has since changed
# its app, and a waiting job of each kind that has since been renamed, or merged into another.
MOVED_PERMISSIONS = """
    INSERT INTO auth_group_permissions (group_id, permission_id)
    SELECT auth_group.id, auth_permission.id FROM auth_group, auth_permission
    WHERE auth_group.name = 'Moderators' AND codename IN ('view_import', 'view_importrow')
"""
MERGED_JOBS = {"feeds.delete_files": ["full", "preview"], "core.delete_pictures": ["pictures"]}
RENAMED_JOBS = {
    "follows.settle": {"account_id": 1},
    "follows.untangle": {"ends": [1, 2]},
    "feeds.settle": {"account_id": 1},
    "feeds.settle_replies": {"account_id": 1, "answered_id": 2},
    "feeds.clear_away": {"post_ids": [999_999]},
}
UNUSED_IMAGE = "ab" * 16 + ".png"
MODERATORS_MAY = """
from django.contrib.auth.models import Group
print(*sorted(Group.objects.get(name="Moderators").user_set.get().get_all_permissions()))
"""
OWN_SETTINGS = ("SOCIALGRAPH_", "DJANGO_", *services.SECRETS)


def site_in(home):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(OWN_SETTINGS)}
    return Site(settings.PACKAGE_DIR.parent, home, inherited)


@contextmanager
def database_of(site):
    """Runs the home's PostgreSQL alone."""
    home = Home(site.home)
    with services.starters(home, durable=False)["DATABASE_URL"](free_port()) as (url, _process):
        home.update_env({"DATABASE_URL": url})
        yield url


def lay_out_old_home(folder):
    """Its PostgreSQL's folder is too large to keep, so that is loaded from the backup's dump."""
    site = site_in(folder / "home")
    unpack_archive(folder / "backup.tar", folder / "backup")
    with database_of(site) as url:
        program = programs.postgres_folder(postgres.MAJOR) / "pg_restore"
        subprocess.run([program, f"--dbname={url}", folder / "backup/database.dump"], check=True)
        stored = site.tables()
        site.sql(MOVED_PERMISSIONS)
        for handler, folders in MERGED_JOBS.items():
            add_job_that_deletes_files(site, handler, folders)
        for handler, payload in RENAMED_JOBS.items():
            add_job(site, handler, payload)
        return site, stored


def add_job_that_deletes_files(site, handler, folders):
    for folder in folders:
        (site.home / "media" / folder / "ab").mkdir(parents=True, exist_ok=True)
        (site.home / "media" / folder / "ab" / UNUSED_IMAGE).touch()
    add_job(site, handler, {"names": [UNUSED_IMAGE]})


def add_job(site, handler, payload):
    site.sql(
        "INSERT INTO outbox (account_id, queue, handler, payload, created_at, run_at, failures, "
        "last_error) VALUES (0, 'default', %s, %s, now(), now(), 0, '')",
        handler,
        json.dumps(payload),
    )


def lost_rows(before, after):
    def kept(table, row):
        renamed, migrated = RENAMED.get(table, {}), MIGRATED.get(table, ())
        return {renamed.get(name, name): row[name] for name in row if name not in migrated}

    return [
        (table, row)
        for table, rows in before.items()
        for row in rows
        if not any(kept(table, row).items() <= now.items() for now in after[table])
    ]


def in_shape_of(old, new):
    """Today's answer, less the fields that have been added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: in_shape_of(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(in_shape_of, old, new))
    return new


@pytest.mark.long(70)
@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda file: file.name.partition(".")[0])
def test_a_releases_home_and_its_backup_read_back_the_same(fixture, tmp_path, mailbox):
    unpack_archive(fixture, tmp_path)
    facts = json.loads((tmp_path / "facts.json").read_text(), object_hook=without_jobs_marks)
    upgraded, stored = lay_out_old_home(tmp_path)

    upgraded.run("upgrade")
    (restored := site_in(tmp_path / "new")).run("restore", tmp_path / "backup.tar")

    for site in (upgraded, restored):
        mailbox.messages.clear()
        check_site(site, stored, facts, mailbox)

    assert list(upgraded.home.rglob(UNUSED_IMAGE)) == []
    with database_of(upgraded):
        assert upgraded.run("manage", "shell", "-v0", "-c", MODERATORS_MAY).split() == [
            "accounts.moderate_user",
            "accounts.view_user",
            "admin.view_logentry",
            *(f"site.{verb}_invitation" for verb in ("add", "delete")),
            *(f"site.view_{model}" for model in ("import", "importrow", "invitation", "report")),
            "site.view_signuprequest",
        ]


def without_jobs_marks(entity):
    """Jobs give a waiting notification its id and its time, and an old image its blurhash."""
    if entity.get("type") == "status":
        del entity["id"], entity["created_at"]
    entity.pop("blurhash", None)
    return entity


def check_site(site, stored, facts, mailbox):
    receiver = Receiver()
    with database_of(site):
        assert lost_rows(stored, site.tables()) == []
        by_bo = site.sql("SELECT place_in_day FROM post WHERE author_id = 3 ORDER BY id")
        assert by_bo == [(0,), (1,), (2,)]  # The first is a reply to someone else.
        assert site.sql("SELECT posts, places FROM post_tally WHERE author_id = 3") == [(3, 2)]
        threads = (
            "SELECT thread_id = coalesce(above, parent_id) FROM post, LATERAL (%s) AS p (above)"
        )
        above = "SELECT max(thread_id) FROM post AS parent WHERE parent.id = post.parent_id"
        assert set(site.sql(f"{threads % above} WHERE parent_id IS NOT NULL")) == {(True,)}
        site.sql("UPDATE webhook SET url = %s", receiver.webhook.url)
    receiver.webhook.secret = stored["webhook"][0]["secret"]
    with receiver.up(), site.running("serve", "--workers=1"):
        site.wait_until_none("SELECT handler, last_error FROM outbox")
        for reader in facts["readers"]:
            visitor = Visitor(site, reader["headers"], reader["cookies"])
            for path, answer in reader["answers"].items():
                assert in_shape_of(answer, visitor.read(path)) == answer, path

        assert Visitor(site).read("/api/v1/accounts/lookup?acct=shop_mia")["username"] == "shop_mia"

        bo = Visitor(site)
        bo.submit("/accounts/login/", login="bo@example.com", password=facts["password"])
        assert bo.read("/settings") == 302
        bo.submit("/accounts/2fa/authenticate/", code=one_time_code(facts["second_factor"]))
        assert bo.read("/settings") == 200
        assert [event["type"] for event in receiver.events().values()] == ["post.created"]
        assert "password/reset/key" in mailbox.link_for("mod@example.com")

        ann = Visitor(site, facts["readers"][0]["headers"])
        home = ann.api("GET", "timelines/home")
        blurhashes = [image["blurhash"] for post in home for image in post["media_attachments"]]
        assert set(map(len, blurhashes)) == {36}
        [found] = ann.read("/api/v2/search?q=maps+from:me+after:2020")["statuses"]
        assert found["content"].startswith("<p>Old ")
        newest = home[0]["id"]
        written = ann.api("POST", "statuses", status="After the upgrade")
        assert ann.api("GET", f"timelines/home?min_id={newest}") == [written]
        assert "differences found: 0" in site.run("manage", "reconcile", "--check", "-v0")
