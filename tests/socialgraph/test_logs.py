import json

import pytest
from django.db import connection
from django.test import Client

from socialgraph.embedded.processes import free_port
from socialgraph.operations.logs import Formatter


@pytest.mark.faults
def test_a_failed_request_is_logged_by_its_route_and_not_its_path(caplog, monkeypatch):
    connection.close()
    with monkeypatch.context() as patch:
        patch.setitem(connection.settings_dict, "PORT", free_port())
        Client(raise_request_exception=False).get("/invite/0ne-time-c0de")

    line = json.loads(Formatter(as_json=True).format(caplog.records[-1]))
    assert (line["method"], line["route"], line["status"]) == ("GET", "/invite/<str:code>", 503)
    assert "OperationalError" in line["message"]
    assert "0ne-time-c0de" not in line["message"]
