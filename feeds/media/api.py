from http import HTTPStatus

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.views import ApiView, operation
from core.clips.limits import MAX_BYTES
from core.web.rates import Rate
from feeds.media import services
from feeds.media.entities import MediaAttachmentEntity
from feeds.media.images import CachedImage
from feeds.media.parameters import ImageDetails

UPLOADS = Rate("uploads", 100)


class Upload(ImageDetails):
    FILE_BYTES = MAX_BYTES

    file = serializers.FileField(
        help_text="An image to 40 MB, or video or audio to 150 MB. `instance` lists the formats."
    )


class MediaView(ApiView):
    def attachment(self, image: CachedImage, unready: HTTPStatus) -> Response:
        """Raises `Refused` for a clip that could not be converted."""
        services.require_usable(image)
        entity = MediaAttachmentEntity.of(image, self.origin, self.user_id)
        return Response(entity, HTTPStatus.OK if image.is_ready else unready)


class Media(MediaView):
    @operation("write:media", takes=Upload, gives=MediaAttachmentEntity, own_limit=UPLOADS)
    def post(self, request: Request) -> Response:
        """Upload an image or a clip, for a post within a day. It waits up to 20 s for a clip."""
        [image] = services.awaited([services.upload(owner_id=self.user_id, **self.params)])
        return self.attachment(image, HTTPStatus.ACCEPTED)


class MediaV2(MediaView):
    @operation("write:media", takes=Upload, gives=MediaAttachmentEntity, own_limit=UPLOADS)
    def post(self, request: Request) -> Response:
        """The same, but a clip is answered at once, with 202 and no `url`."""
        image = services.upload(owner_id=self.user_id, **self.params)
        return self.attachment(image, HTTPStatus.ACCEPTED)


class MediaDetail(MediaView):
    @operation("write:media", gives=MediaAttachmentEntity)
    def get(self, request: Request, image_id: int) -> Response:
        """An upload of mine that is in no post: 206 while it is converted, 422 if that fails."""
        image = services.unused_image(owner_id=self.user_id, image_id=image_id)
        return self.attachment(image, HTTPStatus.PARTIAL_CONTENT)

    @operation("write:media", takes=ImageDetails, gives=MediaAttachmentEntity)
    def put(self, request: Request, image_id: int) -> Response:
        """Change its alt text or its focus."""
        services.describe(services.unused(self.user_id), {image_id: self.params})
        return self.get(request, image_id)

    @operation("write:media")
    def delete(self, request: Request, image_id: int) -> None:
        """Delete it."""
        services.delete_unused(owner_id=self.user_id, image_id=image_id)
