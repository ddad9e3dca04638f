import json
import logging

import pytest

from socialgraph.operations.logs import Formatter


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("to redis://:s3cret@cache:6379/0 failed", "to redis://:[hidden]@cache:6379/0 failed"),
        ("smtp://me:p@ss@mail:587", "smtp://me:[hidden]@mail:587"),
        ("{'Authorization': 'Bearer s3cret'}", "{'Authorization': 'Bearer [hidden]'}"),
        ("/a?access_token=s3cret&limit=2", "/a?access_token=[hidden]&limit=2"),
        ("http://host:80/@ada has\ntwo lines", "http://host:80/@ada has\ntwo lines"),
    ],
)
def test_a_line_is_json_without_its_secrets(said, written):
    record = logging.LogRecord("feeds", logging.WARNING, "", 0, "%s", (said,), None)

    [line] = Formatter(as_json=True).format(record).splitlines()

    assert json.loads(line).items() >= {"logger": "feeds", "message": written}.items()
    assert Formatter(as_json=False).format(record).endswith(f" WARNING feeds: {written}")
