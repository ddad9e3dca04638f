"""A player seeks by asking for ranges of bytes, which Django does not serve."""

import re
from collections.abc import Iterator
from http import HTTPStatus
from io import BufferedReader

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

CHUNK_BYTES = 256 * 1024
# Any other, such as one of several ranges, may be answered with the whole.
_RANGE = re.compile(r"bytes=(?:([0-9]{1,18})-([0-9]{0,18})|-([0-9]{1,18}))")


def ranged_response(
    request: HttpRequest, file: BufferedReader, size: int, content_type: str
) -> HttpResponseBase:
    """For a file that never changes, so `If-Range` always holds."""
    asked = _asked(request.headers.get("Range", ""), size)
    part = range(size) if asked is None else asked
    if not part:
        whole = {"Content-Range": f"bytes */{size}"}
        return HttpResponse(status=HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, headers=whole)
    file.seek(part.start)
    file.peek()  # So that a lost file fails before the status is sent.
    chunks = () if request.method == "HEAD" else _chunks(file, len(part))
    headers = {"Accept-Ranges": "bytes", "Content-Length": str(len(part))}
    response = StreamingHttpResponse(chunks, content_type, headers=headers)
    if asked is not None:
        response.status_code = HTTPStatus.PARTIAL_CONTENT
        response["Content-Range"] = f"bytes {part[0]}-{part[-1]}/{size}"
    return response


def _asked(header: str, size: int) -> range | None:
    if not (found := _RANGE.fullmatch(header)):
        return None
    first, last, ending = found.groups()
    if ending:
        return range(max(size - int(ending), 0), size)
    return range(int(first), min(int(last) + 1, size) if last else size)


def _chunks(file: BufferedReader, left: int) -> Iterator[bytes]:
    while chunk := file.read(min(left, CHUNK_BYTES)):
        left -= len(chunk)
        yield chunk
