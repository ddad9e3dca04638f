"""What the front must know of a request before Django has seen it."""

API_STREAMS, PAGE_STREAM = "/api/v1/streaming", "/live"
HISTORY = "/api/v1/service/history"
POOLS = {"/media/": "images", "/settings/export/": "exports", HISTORY: "uploads"}


def may_stream(path: str) -> bool:
    return path.startswith(API_STREAMS) or path == PAGE_STREAM


def pool_name(path: str) -> str:
    return next((name for start, name in POOLS.items() if path.startswith(start)), "requests")
