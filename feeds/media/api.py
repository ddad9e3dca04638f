from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from feeds.media import services
from feeds.media.entities import MediaAttachmentSerializer, attachment_json
from feeds.media.parameters import ImageDetails
from socialgraph.core.api.views import ApiView, operation
from socialgraph.core.images import MAX_BYTES
from socialgraph.core.rates import Rate

UPLOADS = Rate("uploads", 100)


class Upload(ImageDetails):
    FILE_BYTES = MAX_BYTES

    file = serializers.FileField(
        help_text="JPEG, PNG, WebP, GIF or HEIC, to 40 MB and 65 MP (WebP: 32)."
    )


class Media(ApiView):
    @operation("write:media", takes=Upload, gives=MediaAttachmentSerializer, own_limit=UPLOADS)
    def post(self, request: Request) -> Response:
        """Upload an image, for a post within a day."""
        picture = services.upload(owner_id=self.user_id, **self.params)
        return Response(attachment_json(picture, self.origin, self.user_id))


class MediaV2(Media):
    @operation("write:media", takes=Upload, gives=MediaAttachmentSerializer, own_limit=UPLOADS)
    def post(self, request: Request) -> Response:
        """The same: an image is always ready when it is answered."""
        return super().post(request)


class MediaDetail(ApiView):
    @operation("write:media", gives=MediaAttachmentSerializer)
    def get(self, request: Request, image_id: int) -> Response:
        """An upload of mine that is not yet in a post."""
        picture = services.unused_picture(owner_id=self.user_id, image_id=image_id)
        return Response(attachment_json(picture, self.origin, self.user_id))

    @operation("write:media", takes=ImageDetails, gives=MediaAttachmentSerializer)
    def put(self, request: Request, image_id: int) -> Response:
        """Change its alt text or its focus."""
        services.describe(services.unused(self.user_id), {image_id: self.params})
        return self.get(request, image_id)
