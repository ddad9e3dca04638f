"""Moves an account in and out, and lays archives out as Mastodon's `BackupService` does."""

import io
import json
from datetime import UTC, datetime, timedelta
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from socialgraph.portability.archives import services
from socialgraph.portability.models import ArchiveImport
from tests.support import stores
from tests.support.people import signed_in

ACTOR = "https://old.example/users/ann"
EVERYONE, FOLLOWERS = "https://www.w3.org/ns/activitystreams#Public", f"{ACTOR}/followers"
AUDIENCES = {
    "public": ([EVERYONE], [FOLLOWERS]),
    "unlisted": ([FOLLOWERS], [EVERYONE]),
    "private": ([FOLLOWERS], []),
    "direct": (["https://far.example/users/bob"], []),
}
START = datetime(2019, 1, 1, tzinfo=UTC)


def export(user):
    client, file = signed_in(user), TemporaryFile()  # noqa: SIM115  The caller has it.
    client.post("/settings/make_archive")
    stores.run_jobs()
    file.writelines(client.get("/settings/export/archive.zip").streaming_content)
    return file


def check(user, file):
    job = services.upload(account_id=user.id, file=file, file_name="archive.zip")
    stores.run_jobs()
    return ArchiveImport.objects.get(pk=job.pk)


def move_in(user, file, **choices):
    job = check(user, file)
    assert job.state == "ready", job.refusal
    signed_in(user).post(f"/settings/archive/{job.pk}/start", {"takes_profile": "on", **choices})
    stores.run_jobs()
    job.refresh_from_db()
    assert job.state == "finished"
    return job


def toot(number, content="<p>Hello</p>", visibility="public", parent=None, files=(), **more):
    to, cc = AUDIENCES[visibility]
    published = (START + timedelta(hours=number // 2)).strftime("%Y-%m-%dT%H:%M:%SZ")
    shared = {"published": published, "to": to, "cc": cc}
    note = {
        "id": f"{ACTOR}/statuses/{number}",
        "type": "Note",
        "summary": None,
        "inReplyTo": f"{ACTOR}/statuses/{parent}" if isinstance(parent, int) else parent,
        "attributedTo": ACTOR,
        "sensitive": False,
        "content": content,
        "contentMap": {"en": content},
        "attachment": [
            {"type": "Document", "url": f"/bucket/{media_path(name)}", "name": f"Of {name}"}
            for name in files
        ],
        "tag": [],
    }
    return {
        "id": f"{note['id']}/activity",
        "type": "Create",
        **shared,
        "object": note | shared | more,
    }


def media_path(name):
    return f"media_attachments/files/000/000/001/original/{name}"


def zipped(files):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return file


def mastodon_archive(toots, files=(), **actor):
    def collection(items):
        return {"type": "OrderedCollection", "totalItems": len(items), "orderedItems": items}

    actor = {
        "id": ACTOR,
        "followers": FOLLOWERS,
        "preferredUsername": "ann",
        "name": "Ann",
        **actor,
    }
    bookmarks = collection([f"{ACTOR}/statuses/0", "https://far.example/1"])
    documents = {"outbox.json": collection(toots), "actor.json": actor, "bookmarks.json": bookmarks}
    return zipped(documents | dict(files))
