from django.urls.converters import IntConverter


class IdConverter(IntConverter):
    """Only numbers that fit a `bigint` reach a view. Others match no route, and are not found."""

    regex = "[0-9]{1,18}"
