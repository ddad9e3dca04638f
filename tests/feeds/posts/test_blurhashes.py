from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from core import outbox
from feeds.media.images import storage_name
from feeds.models import Image
from feeds.posts.blurhashes import add_blurhashes
from tests.support import stores
from tests.support.images import upload
from tests.support.people import Api


def test_an_image_that_cannot_be_read_holds_up_no_others_blurhash(alice):
    for _ in range(2):
        upload(Api(alice))
    damaged, whole = Image.objects.order_by("pk")
    default_storage.delete(name := storage_name("preview", damaged.name))
    default_storage.save(name, ContentFile(b"words"))
    Image.objects.update(blurhash="")

    with outbox.atomic(outbox.SITE):
        outbox.enqueue(add_blurhashes)
    stores.run_jobs()

    found = Image.objects.order_by("pk").values_list("blurhash", flat=True)
    assert [len(each) for each in found] == [0, len(whole.blurhash)]
