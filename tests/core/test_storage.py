"""Images on a disk that is full, and in an S3 that stalls."""

import io
import os
import subprocess
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from core.models import Outbox
from core.outbox import jobs
from socialgraph.embedded.processes import running
from tests.support import stores
from tests.support.images import picture, upload
from tests.support.people import Api, signed_in

IN_A_NAMESPACE = ["unshare", "--map-root-user", "--mount", "sh", "-c"]


@pytest.fixture
def small_disk(tmp_path, settings):
    """A file system of 64 kB, mounted in a namespace of its own, which takes no privilege."""
    mount = f"mount -t tmpfs -o size=64k small {tmp_path}"
    if subprocess.call(f"{' '.join(IN_A_NAMESPACE)} '{mount}'", shell=True):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no file system can be mounted")
    script = f"{mount} && mkdir {tmp_path}/media && exec sleep 600"
    with running("the disk", [*IN_A_NAMESPACE, script]) as holder:
        settings.MEDIA_ROOT = Path(f"/proc/{holder.popen.pid}/root{tmp_path}/media")
        holder.wait_until(settings.MEDIA_ROOT.exists)
        yield settings.MEDIA_ROOT


def noise():
    output = io.BytesIO()
    Image.effect_noise((1_500, 500), 100).save(output, "JPEG")
    return output.getvalue()


def file(content):
    return SimpleUploadedFile("photo.jpeg", content)


@pytest.mark.faults
def test_a_full_disk_is_named_keeps_what_was_typed_and_is_left_clean(small_disk, alice):
    api, browser = Api(alice), signed_in(alice)
    pictures = {"new_avatar": file(picture()), "new_header": file(noise())}

    answer = upload(api, noise())
    composer = browser.post("/compose", {"status": "Long in the typing", "images": file(noise())})
    profile = browser.post("/settings/profile", {"bio": "Long in the typing", **pictures})

    assert answer.status_code == 503
    assert all("no room for more images" in each.text for each in (answer, composer, profile))
    assert all("Long in the typing" in page.text for page in (composer, profile))
    assert list(filter(Path.is_file, small_disk.rglob("*"))) == []
    assert upload(api).status_code == 200


def test_s3_keeps_serves_and_deletes_an_image(s3, use_new_bucket, alice):
    bucket, api = use_new_bucket(), Api(alice)
    image = upload(api).json()
    post_id = api.publish(media_ids=[image["id"]])

    served = signed_in(alice).get(image["url"])

    assert served["Content-Type"] == "image/jpeg"
    assert Image.open(io.BytesIO(served.getvalue())).size == (40, 30)
    assert len(s3.keys(bucket)) == 2
    assert Client().get(f"/media/pictures/{'0' * 32}.jpeg").status_code == 404
    api.request("delete", f"statuses/{post_id}?delete_media=true")
    assert s3.keys(bucket) == set()


@pytest.mark.faults
def test_a_stalled_s3_is_not_waited_for_by_every_request(s3, use_new_bucket, alice, caplog):
    bucket, api, browser = use_new_bucket(), Api(alice), signed_in(alice)
    browser.raise_request_exception = False
    kept, doomed = upload(api).json(), upload(api).json()
    post_id = api.publish(media_ids=[doomed["id"]])

    with s3.stalled():
        uploaded = upload(api)
        fetches = [browser.get(kept["url"]) for _ in range(8)]
        composer = browser.post("/compose", {"status": "Typed out", "images": file(picture())})
        deleted = api.request("delete", f"statuses/{post_id}?delete_media=true")

    assert (uploaded.status_code, deleted.status_code) == (503, 200)
    assert {(each.status_code, each.get("Cache-Control")) for each in fetches} == {(503, None)}
    assert "Typed out" in composer.text
    assert "image storage is not working" in composer.text
    # On a slow machine, the pause may have ended once.
    assert caplog.text.count("The images' storage failed") in (1, 2)
    stores.eventually(lambda: browser.get(kept["url"]).status_code == 200)
    jobs.retry(Outbox.objects.all())
    stores.run_jobs()
    assert {Path(key).name for key in s3.keys(bucket)} == {Path(kept["url"].split("?")[0]).name}
