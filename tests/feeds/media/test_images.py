import io
import struct
import zlib
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client
from django.utils import timezone
from PIL import ExifTags, ImageCms
from PIL import Image as Pillow

from feeds.media.services import start_discarding
from feeds.models import Image
from tests.support.images import picture, upload
from tests.support.people import Api


@pytest.fixture
def files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: [path for path in tmp_path.rglob("*") if path.is_file()]


def fetch(url):
    response = Client().get(url)
    return b"".join(response.streaming_content) if response.status_code == 200 else None


@pytest.mark.parametrize(
    ("format", "options"), [("JPEG", {}), ("HEIF", {"enc_params": {"preset": "ultrafast"}})]
)
def test_a_phones_photo_is_turned_upright_shrunk_and_stripped(alice, format, options):
    exif = Pillow.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "SecretPhone"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    photo = picture(
        (8064, 6048),
        format,
        exif=exif.tobytes(),
        icc_profile=profile,
        xmp=b"Secret",
        comment=b"Secret",
        **options,
    )

    attachment = upload(Api(alice), photo, description="A flag").json()

    assert (attachment["description"], attachment["meta"]["small"]["size"]) == (
        "A flag",
        "779x1039",
    )
    for url, size in [(attachment["url"], (2494, 3326)), (attachment["preview_url"], (779, 1039))]:
        content = fetch(url)
        image = Pillow.open(io.BytesIO(content))
        assert (image.format, image.size, dict(image.getexif())) == ("JPEG", size, {})
        assert (b"Secret" in content, "icc_profile" in image.info) == (False, False)
        red, _, blue = image.getpixel((size[0] - 9, 9))
        assert red > 200 > 50 > blue


@pytest.mark.parametrize(
    ("format", "mode", "result"),
    [
        ("PNG", "RGBA", "PNG"),
        ("PNG", "I;16", "PNG"),
        ("PNG", "1", "PNG"),
        ("GIF", "P", "PNG"),
        ("JPEG", "CMYK", "JPEG"),
        ("JPEG", "L", "JPEG"),
        ("WEBP", "RGB", "JPEG"),
    ],
)
def test_each_kind_of_image_is_read(alice, format, mode, result):
    attachment = upload(Api(alice), picture(format=format, mode=mode)).json()

    image = Pillow.open(io.BytesIO(fetch(attachment["url"])))
    assert (image.format, image.size) == (result, (40, 30))


@pytest.mark.parametrize(
    ("orientation", "corner"), list(enumerate(["tl", "tr", "br", "bl"] * 2, 1))
)
def test_every_orientation_is_read_beside_a_mistyped_tag(alice, orientation, corner):
    tags = struct.pack(">HHIHH", 274, 3, 1, orientation, 0) + struct.pack(
        ">HHI4s", 282, 2, 3, b"72"
    )
    exif = b"Exif\0\0MM\0*" + struct.pack(">IH", 8, 2) + tags + bytes(4)

    image = Pillow.open(io.BytesIO(fetch(upload(Api(alice), picture(exif=exif)).json()["url"])))

    assert image.size == ((40, 30) if orientation < 5 else (30, 40))
    x, y = (2 if "l" in corner else image.width - 3), (2 if "t" in corner else image.height - 3)
    assert image.getpixel((x, y))[0] > 200


def claiming(side):
    """A small PNG whose header says that it is huge."""
    png = picture(format="PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("make", "status", "cause"),
    [
        (lambda: b"<svg onload='x'/>", 422, "not a JPEG"),
        (lambda: picture(format="TIFF"), 422, "not a JPEG"),
        (lambda: b"", 422, "empty"),
        (lambda: picture((400, 300))[:900], 422, "damaged"),
        (lambda: claiming(9_000), 422, "65 megapixels"),
        (lambda: claiming(12_000), 422, "65 megapixels"),
        (lambda: claiming(60_000), 422, "65 megapixels"),
        (lambda: picture((65_001, 2), "PNG"), 422, "65,000 pixels on a side"),
        (
            lambda: picture(
                format="WEBP", save_all=True, append_images=[Pillow.new("RGB", (40, 30))]
            ),
            422,
            "is animated",
        ),
        (lambda: bytes(40 * 2**20 + 1), 422, "40 MB"),
        (lambda: bytes(152 * 2**20), 413, "bytes"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(alice, files, make, status, cause):
    response = upload(Api(alice), make())

    assert (response.status_code, cause in response.json()["error"], files()) == (status, True, [])


def test_images_keep_their_order_belong_to_one_post_and_go_with_it(alice, bob, files):
    api = Api(alice)
    first, second, third = (upload(api).json()["id"] for _ in range(3))
    api.request("put", f"media/{first}", {"description": "One"})
    assert Api(bob).refusal("post", "statuses", {"media_ids": [first]})[0] == 422

    status = api.post("statuses", media_ids=[second, first])
    path = f"statuses/{status['id']}"
    assert [(each["id"], each["description"]) for each in status["media_attachments"]] == [
        (second, None),
        (first, "One"),
    ]
    assert api.refusal("post", "statuses", {"media_ids": [third, first]})[0] == 422

    changes = {
        "media_ids": [first, third],
        "media_attributes": [{"id": third, "description": "Three"}],
    }
    edited = api.request("put", path, changes).json()
    assert [each["description"] for each in edited["media_attachments"]] == ["One", "Three"]
    assert (len(files()), fetch(status["media_attachments"][0]["url"])) == (6, None)

    api.request("delete", path, {"delete_media": True})
    assert (len(files()), str(Image.objects.get().pk)) == (2, second)


def test_images_in_no_post_are_cleared_after_a_day_or_with_their_account(alice, files):
    api = Api(alice)
    api.publish(media_ids=[upload(api).json()["id"]])
    upload(api)
    Image.objects.update(created_at=F("created_at") - timedelta(days=1))
    upload(api)

    start_discarding(timezone.now())
    assert (Image.objects.count(), len(files())) == (2, 4)
    alice.delete()

    assert (Image.objects.count(), files()) == (0, [])
