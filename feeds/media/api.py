from rest_framework import serializers
from rest_framework.request import Request

from core.api.views import ApiView, operation
from core.images.limits import MAX_BYTES
from core.web.rates import Rate
from feeds.media import services
from feeds.media.entities import MediaAttachmentEntity
from feeds.media.parameters import ImageDetails

UPLOADS = Rate("uploads", 100)


class Upload(ImageDetails):
    FILE_BYTES = MAX_BYTES

    file = serializers.FileField(
        help_text="JPEG, PNG, WebP, GIF or HEIC, to 40 MB and 65 MP (WebP: 32)."
    )


class Media(ApiView):
    @operation("write:media", takes=Upload, own_limit=UPLOADS)
    def post(self, request: Request) -> MediaAttachmentEntity:
        """Upload an image, for a post within a day."""
        image = services.upload(owner_id=self.user_id, **self.params)
        return MediaAttachmentEntity.of(image, self.origin, self.user_id)


class MediaV2(Media):
    @operation("write:media", takes=Upload, own_limit=UPLOADS)
    def post(self, request: Request) -> MediaAttachmentEntity:
        """The same: an image is always ready when it is answered."""
        return super().post(request)


class MediaDetail(ApiView):
    @operation("write:media")
    def get(self, request: Request, image_id: int) -> MediaAttachmentEntity:
        """An upload of mine that is not yet in a post."""
        image = services.unused_image(owner_id=self.user_id, image_id=image_id)
        return MediaAttachmentEntity.of(image, self.origin, self.user_id)

    @operation("write:media", takes=ImageDetails)
    def put(self, request: Request, image_id: int) -> MediaAttachmentEntity:
        """Change its alt text or its focus."""
        services.describe(services.unused(self.user_id), {image_id: self.params})
        return self.get(request, image_id)
