from django.urls import get_resolver


def routes(patterns=None, prefix=""):
    """Every route's whole pattern, with its view."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern), each.callback
