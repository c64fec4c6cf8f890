"""Answering Range requests, so that a download can be resumed."""

import re
from collections.abc import Callable, Iterator

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

_ONE_RANGE = re.compile(r"bytes=(?=.*[0-9])([0-9]{0,18})-([0-9]{0,18})", re.IGNORECASE)


def resumable(
    request: HttpRequest,
    name: str,
    size: int,
    tag: str,
    read: Callable[[int, int], Iterator[bytes]],
) -> HttpResponseBase:
    """`tag` changes with the content. `read` gives the bytes from a start up to an end."""
    headers = {
        "Accept-Ranges": "bytes",
        "ETag": f'"{tag}"',
        "Content-Type": "application/octet-stream",
        "Content-Disposition": content_disposition_header(True, name) or "",
    }
    is_same = request.headers.get("If-Range", headers["ETag"]) == headers["ETag"]
    asked = _span(request.headers.get("Range", ""), size) if is_same else None

    start, end = asked or (0, size)
    if asked and start >= end:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    if asked:
        headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"

    headers["Content-Length"] = str(end - start)
    content = [] if request.method == "HEAD" else read(start, end)
    return StreamingHttpResponse(content, status=206 if asked else 200, headers=headers)


def _span(header: str, size: int) -> tuple[int, int] | None:
    """None for several ranges or a malformed one, which HTTP lets a server ignore."""
    found = _ONE_RANGE.fullmatch(header.strip())
    if not found:
        return None

    first, last = found.groups()
    if not first:
        return max(size - int(last), 0), size
    if last and int(last) < int(first):
        return None
    return int(first), min(int(last) + 1, size) if last else size
