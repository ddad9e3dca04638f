from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware


class CompressPages(GZipMiddleware):
    """Not images, which are compressed already."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        is_text = (
            response.get("Content-Type", "").startswith("text/") and response.status_code == 200
        )
        return super().process_response(request, response) if is_text else response
