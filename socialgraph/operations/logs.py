"""Log lines, as text or as JSON, with no secret in them."""

import json
import logging
import re
from datetime import UTC, datetime
from http import HTTPStatus

HIDDEN = "[hidden]"
_SECRETS = re.compile(
    r"""
    (?P<password> ://[^\s/:@]*: ) [^\s/]+ (?=@)
    | (?P<header> \bBearer\ ) [\w.~+/=-]+
    | (?P<parameter> \b\w*(?:token|secret|password|pass|code|key|signature|credential)= )
        [^\s&'"]+
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool) -> None:
        super().__init__("%(message)s")
        self.as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        status = getattr(record, "status_code", None)
        if status == HTTPStatus.SERVICE_UNAVAILABLE and record.exc_info:
            # In an outage, a traceback for each request would bury the cause.
            text = f"{record.getMessage()}: {record.exc_info[1]!r}"
        else:
            text = super().format(record)
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        about: dict[str, object] = {"time": time, "level": record.levelname, "logger": record.name}
        request = getattr(record, "request", None)
        if request is not None and (match := getattr(request, "resolver_match", None)):
            # A path may be the secret itself, as in a link that resets a password.
            route = "/" + match.route
            text = text.replace(request.path, route) if match.kwargs else text
            about |= {"method": request.method, "route": route, "status": status}
        text = _SECRETS.sub(lambda found: found[found.lastgroup or 0] + HIDDEN, text)
        if self.as_json:
            return json.dumps({**about, "message": text}, ensure_ascii=False)
        return f"{time} {record.levelname} {record.name}: {text}"
