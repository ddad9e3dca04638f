import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from pillow_heif import register_heif_opener

register_heif_opener()


def picture(size=(40, 30), format="JPEG", mode="RGB", **options):
    """A file that is blue but for a red top left quarter."""
    image = Image.new("RGB", size, "blue")
    image.paste("red", (0, 0, size[0] // 2, size[1] // 2))
    output = io.BytesIO()
    image.convert(mode).save(output, format, **options)
    return output.getvalue()


def upload(api, content=None, **fields):
    file = SimpleUploadedFile("upload", picture() if content is None else content)
    return api.client.post("/api/v2/media", {"file": file, **fields})
