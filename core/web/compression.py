import gzip
import io
import secrets

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware, re_accepts_gzip
from django.utils.cache import patch_vary_headers

# Django's is fixed at 6, which is a tenth of a page's time, and saves 8% of its bytes over this.
PAGE_LEVEL = 3
# Django leaves what is shorter as it is.
SHORTEST_BYTES = 200


class CompressText(GZipMiddleware):
    """Compresses text only: images are compressed already. Files and downloads are Django's."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if response.status_code != 200 or not response.get("Content-Type", "").startswith("text/"):
            return response
        if not isinstance(response, HttpResponse) or len(response.content) < SHORTEST_BYTES:
            return super().process_response(request, response)
        patch_vary_headers(response, ["Accept-Encoding"])
        if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
            response.content = self._compressed(response.content)
            response["Content-Encoding"], response["Content-Length"] = "gzip", len(response.content)
        return response

    def _compressed(self, page: bytes) -> bytes:
        """As in Django's, a file name of random length keeps the size from telling a secret."""
        name, output = "a" * secrets.randbelow(self.max_random_bytes), io.BytesIO()
        with gzip.GzipFile(name, "wb", PAGE_LEVEL, output, mtime=0) as file:
            file.write(page)
        return output.getvalue()
