"""What a backup holds, and where a restore puts the images."""

import io
import json
import os
import tarfile
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from django.test import Client

from core.db import sql
from socialgraph.embedded import StartError, backups
from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import free_port
from tests.support import servers, stores
from tests.support.images import picture, upload
from tests.support.people import Api, change, follow, make_users
from tests.support.proxy import tls_proxy

pytestmark = pytest.mark.usefixtures("empty_database")


@pytest.fixture
def home(tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "old" / "media"
    return Home(tmp_path / "old")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "site.tar"


def back_up(home, file):
    backups.write(home, servers.environment()["DATABASE_URL"], file)


def restore(file, database_url, **urls):
    home = Home(file.parent / "new")
    backups.restore(
        home, {"DATABASE_URL": database_url, "CACHE_URL": "", "GRAPH_URL": ""} | urls, file
    )
    return home


def add_images(user):
    """A post's id, and the addresses of its image and of the avatar."""
    api = Api(user)
    change(user, avatar=io.BytesIO(picture()))
    post = api.post("statuses", media_ids=[upload(api).json()["id"]])
    [image] = post["media_attachments"]
    return post["id"], [image["url"], image["preview_url"], post["account"]["avatar"]]


def fetched(addresses):
    answers = [Client().get(address) for address in addresses]
    assert {answer.status_code for answer in answers} == {200}
    return [answer.getvalue() for answer in answers]


def contents(file):
    with tarfile.open(file) as archive:
        return {entry.name: archive.extractfile(entry).read() for entry in archive}


def files_in(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def test_an_image_that_is_deleted_during_a_backup_is_in_it_and_goes_after(home, file, alice):
    post_id, _ = add_images(alice)
    images = files_in(home.path / "media")

    with ThreadPoolExecutor() as pool:
        with psycopg.connect(servers.environment()["DATABASE_URL"]) as obstacle:
            obstacle.execute(
                "LOCK django_migrations"
            )  # pg_dump gets there with its snapshot taken.
            backup = pool.submit(back_up, home, file)
            waiting = "SELECT FROM pg_stat_activity WHERE %s = ANY(pg_blocking_pids(pid))"
            stores.eventually(lambda: sql.rows(waiting, [obstacle.info.backend_pid]))
            assert Api(alice).request("delete", f"statuses/{post_id}?delete_media=true").json()
            change(alice, avatar=None)
        backup.result()

    assert len(images) == 3
    assert {home.path / name for name in contents(file)} >= images
    stores.run_jobs()
    assert files_in(home.path / "media") == set()


def test_a_backup_is_of_one_moment_on_any_number_of_servers(home, file, alice, empty_database):
    early, late = make_users(10), make_users(10)
    for each in early:
        follow(each, alice)

    with ThreadPoolExecutor() as pool:
        with psycopg.connect(servers.environment()["DATABASE_URL"]) as obstacle:
            obstacle.execute("LOCK django_migrations")
            backup = pool.submit(back_up, home, file)
            waiting = "SELECT FROM pg_stat_activity WHERE %s = ANY(pg_blocking_pids(pid))"
            stores.eventually(lambda: sql.rows(waiting, [obstacle.info.backend_pid]))
            for each in late:
                follow(each, alice)
        backup.result()
    restore(file, empty_database)

    with psycopg.connect(empty_database) as restored:
        fans = restored.execute("SELECT follower_id FROM follow ORDER BY id").fetchall()
        [counts] = restored.execute(
            "SELECT sum(follower_count), sum(following_count) FROM user_stat"
        )
    assert (fans, counts) == ([(each.id,) for each in early], (10, 10))


def test_a_buckets_images_are_backed_up_and_restored_into_another(
    home, file, alice, s3, use_new_bucket, empty_database, monkeypatch
):
    old = use_new_bucket()
    _, addresses = add_images(alice)
    before, keys = fetched(addresses), s3.keys(old)
    s3.client.put_object(Bucket=old, Key="backups/yesterday.tar", Body=b"not an image")
    variables = ["SOCIALGRAPH_S3_BUCKET", *s3.variables]
    home.update_env({name: os.environ[name] for name in variables})
    for name in ("SOCIALGRAPH_S3_BUCKET", "AWS_SECRET_ACCESS_KEY"):  # As in a cron job.
        monkeypatch.delenv(name)

    back_up(home, file)
    monkeypatch.delenv("SOCIALGRAPH_S3_BUCKET", raising=False)
    with pytest.raises(StartError, match=f"Set SOCIALGRAPH_S3_BUCKET={old} to replace it"):
        restore(file, empty_database)
    new = use_new_bucket()
    restored = restore(file, empty_database)

    assert s3.keys(new) == keys
    assert fetched(addresses) == before
    assert restored.read_env()["SOCIALGRAPH_S3_BUCKET"] == new


def test_a_bucket_that_refuses_leaves_no_backup(home, file, use_new_bucket, monkeypatch):
    use_new_bucket()
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")

    with pytest.raises(OSError, match=r"S3 bucket .* refused"):
        back_up(home, file)

    assert list(file.parent.iterdir()) == [home.path]


@pytest.mark.parametrize("had_bucket", [False, True])
def test_format_1_restores_but_not_the_disk_that_a_site_had_left(
    home, file, alice, s3, empty_database, had_bucket
):
    add_images(alice)
    back_up(home, file)
    bucket, entries = s3.new_bucket(), contents(file)
    stored = {"SOCIALGRAPH_S3_BUCKET": bucket, **s3.variables} if had_bucket else {}
    manifest = {"format": 1, "settings": stored, "secret_key": "key"}
    with tarfile.open(file, "w") as archive:
        for name, content in (
            entries | {"socialgraph.json": json.dumps(manifest).encode()}
        ).items():
            (entry := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(entry, io.BytesIO(content))

    Home(file.parent / "new").update_env(stored)
    restored = restore(file, empty_database)

    assert (restored.read_env(), s3.keys(bucket)) == (stored, set())
    assert len(files_in(restored.path / "media")) == (0 if had_bucket else 3)
    with psycopg.connect(empty_database) as database:
        assert database.execute("SELECT username FROM account").fetchall() == [("alice",)]


def test_a_restore_names_a_server_that_it_cannot_trust_or_read(home, file, empty_database):
    back_up(home, file)
    certificate = file.with_name("pem")

    with tls_proxy(free_port(), certificate) as url:
        for scheme in ("rediss", "valkeys"):
            with pytest.raises(StartError, match=r"CACHE_URL .*CERTIFICATE_VERIFY_FAILED"):
                restore(file, empty_database, CACHE_URL=url.replace("https", scheme))
    with pytest.raises(StartError, match=r"^GRAPH_URL cannot be read"):
        restore(file, empty_database, GRAPH_URL="redis://:pass/word@127.0.0.1:1")
    with pytest.raises(StartError, match=r"^DATABASE_URL cannot be read"):
        restore(file, "postgres://me:100%sure@127.0.0.1:1/site")
