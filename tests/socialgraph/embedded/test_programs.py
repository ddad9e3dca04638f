"""Refreshing a server that was fetched earlier."""

import subprocess
import tempfile
from pathlib import Path

import pytest

from socialgraph.embedded import programs
from socialgraph.embedded.processes import free_port

pytestmark = pytest.mark.standalone


@pytest.fixture
def old_build(monkeypatch):
    """Where the first release put it, in a cache of this test's own."""
    with tempfile.TemporaryDirectory() as cache:
        Path(cache).chmod(0o755)
        monkeypatch.setenv("XDG_CACHE_HOME", cache)
        (folder := Path(cache, "socialgraph/valkey-server-9")).mkdir(parents=True)
        (folder / ".complete").touch()
        yield folder / "bin/valkey-server"


def test_a_refresh_brings_the_newest_build_which_is_used_from_then_on(old_build):
    assert programs.valkey_server() == old_build

    new_build = programs.valkey_server(refresh=True)

    assert b"v=9." in subprocess.check_output([new_build, "--version"])
    assert programs.valkey_server() == new_build


def test_a_refresh_with_no_network_keeps_the_build_there_is(old_build, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{free_port()}")

    assert programs.valkey_server(refresh=True) == old_build
