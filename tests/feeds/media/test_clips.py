import io
import json
from fractions import Fraction
from pathlib import Path
from zipfile import ZipFile

import av
import pytest
from django.core.files.storage import default_storage
from PIL import Image as Pillow

from core.clips import processing
from feeds.media.files import CLIPS
from feeds.models import Image
from tests.support import stores
from tests.support.archives import export, move_in
from tests.support.clips import PLACE, animation, clip, red_corner
from tests.support.images import upload
from tests.support.people import Api, make_user

PLAY = """async (player) => {
    player.muted = true;
    await player.play();
    await new Promise((done) => player.addEventListener("timeupdate", done, {once: true}));
    if (!player.videoWidth) return [player.duration > 0];
    const context = new OffscreenCanvas(4, 4).getContext("2d");
    context.drawImage(player, 0, 0, 4, 4);
    const redness = ([x, y]) => context.getImageData(x, y, 1, 1).data[0];
    const corners = {"top left": [0, 0], "top right": [3, 0], "bottom left": [0, 3]};
    const red = Object.keys(corners).filter((name) => redness(corners[name]) > 200);
    return [player.videoWidth, player.videoHeight, ...red];
}"""


def converted(api, content, **details):
    answer = upload(api, content, **details)
    assert (answer.status_code, answer.json()["url"]) == (202, None), answer.text
    stores.run_jobs()
    return api.request("get", f"media/{answer.json()['id']}")


def stored_files():
    return {each for each in Path(default_storage.location).rglob("*") if each.is_file()}


@pytest.mark.long(20)
def test_what_phones_make_comes_out_upright_plays_in_a_browser_and_has_no_location(visit, alice):
    api, page = Api(alice), visit(alice)
    cases = [
        (clip("libx264", turn=-90), "video", [48, 64, "top right"]),
        (clip("libx265", turn=90), "video", [48, 64, "bottom left"]),
        (clip("libvpx-vp9", "webm", sound="libopus"), "video", [64, 48, "top left"]),
        (animation(), "gifv", [64, 48, "top left"]),
        (clip(None, "ogg", sound="libopus"), "audio", [True]),
    ]
    assert all(PLACE.encode() in content for content, *_ in cases[:3])

    for content, kind, seen in cases:
        media = converted(api, content, description="Mine").json()
        post = api.publish(media_ids=[media["id"]])
        stored, poster = (api.client.get(media[name]).getvalue() for name in ("url", "preview_url"))

        assert (media["type"], media["description"], PLACE.encode() in stored + poster) == (
            kind,
            "Mine",
            False,
        )
        with av.open(io.BytesIO(stored)) as made:
            assert {each.codec_context.name for each in made.streams} <= {"h264", "aac"}
            assert "location" not in str([made.metadata, *(s.metadata for s in made.streams)])
        if kind != "audio":
            assert red_corner(Pillow.open(io.BytesIO(poster))) == seen[2]
        page.goto(f"/@alice/{post}")
        assert page.get_by_label("Mine").evaluate(PLAY) == seen


def test_a_clip_waits_is_served_in_ranges_to_its_audience_moves_and_goes(alice):
    api, before = Api(alice), stored_files()
    id = upload(api, clip()).json()["id"]
    assert api.request("get", f"media/{id}").status_code == 206
    assert "still being converted" in api.refusal("post", "statuses", {"media_ids": [id]})[1]
    stores.run_jobs()
    post = api.post("statuses", media_ids=[id], visibility="private")
    url, size = post["media_attachments"][0]["url"], Image.objects.get().size
    whole = Api().client.get(url).getvalue()

    for asked, status, content in [
        ("0-1", 206, whole[:2]),
        ("100-", 206, whole[100:]),
        ("-10", 206, whole[-10:]),
        (f"5-{size * 2}", 206, whole[5:]),
        (f"{size}-", 416, b""),
        ("0-1,5-6", 200, whole),
    ]:
        answer = Api().client.get(url, headers={"Range": f"bytes={asked}"})
        assert (answer.status_code, answer.getvalue()) == (status, content), asked
    assert (len(whole), Api().client.get(url.partition("?")[0]).status_code) == (size, 404)

    archive = export(alice)
    [saved] = json.loads(ZipFile(archive).read("everything.json"))["posts"]
    assert ZipFile(archive).read(saved["images"][0]["file"]) == whole
    move_in(heir := make_user(), archive)
    [moved] = Api(heir).get("timelines/home")
    assert moved["media_attachments"][0]["type"] == "video"
    for each, status in ((api, post), (Api(heir), moved)):
        each.request("delete", f"statuses/{status['id']}?delete_media=1")
    stores.run_jobs()
    assert len(stored_files() - before) == 1  # The archive.


def test_its_owner_is_told_why_a_file_is_of_no_use(alice):
    api, before = Api(alice), stored_files()
    whole = clip("libx264", "matroska", sound=None)
    start = whole.index(b"\x1f\x43\xb6\x75") + 20  # Where the frames begin.

    assert (
        "10 minutes"
        in upload(api, clip(seconds=700, rate=Fraction(1, 100), sound=None)).json()["error"]
    )
    assert "cut short" in upload(api, clip()[:2_000]).json()["error"]
    failed = converted(api, whole[:start] + bytes(len(whole) - start))

    assert (failed.status_code, "damaged" in failed.json()["error"]) == (422, True)
    id = Image.objects.get().pk
    assert "damaged" in api.refusal("post", "statuses", {"media_ids": [id]})[1]
    assert stored_files() == before
    api.request("delete", f"media/{id}")
    assert not Image.objects.exists()


def test_a_conversion_is_stopped_at_its_cap_on_time():
    with (
        pytest.raises(processing.Unusable, match="too much memory or time"),
        processing.converted(io.BytesIO(clip(size=(640, 480), seconds=3)), cpu_seconds=0.01),
    ):
        pass


def test_a_range_may_span_the_parts_of_a_large_file():
    content = bytes(range(256)) * 20_000

    with CLIPS.saving(io.BytesIO(content)) as (name, size):
        file = CLIPS.opened(name, size)

    file.seek(2_000_000)
    assert file.read(3_000_000) == content[2_000_000:5_000_000]
