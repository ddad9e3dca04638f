"""`socialgraph dev`, as a newcomer runs it."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import requests

from socialgraph.embedded.processes import free_port, running
from tests.support.stores import eventually

COMMAND = [sys.executable, "-m", "socialgraph"]
SERVICE_SETTINGS = (
    "DATABASE_URL",
    "CACHE_URL",
    "BROKER_URL",
    "GRAPH_URL",
    "DJANGO_SETTINGS_MODULE",
)

pytestmark = [
    pytest.mark.standalone,
    pytest.mark.skipif(sys.platform != "linux", reason="reads the process table in /proc"),
]


@pytest.fixture
def home(tmp_path):
    return tmp_path / "a home"


def environment(home):
    inherited = {name: value for name, value in os.environ.items() if name not in SERVICE_SETTINGS}
    return {**inherited, "SOCIALGRAPH_HOME": str(home)}


def run(home, *arguments):
    return subprocess.run(
        [*COMMAND, *arguments], env=environment(home), capture_output=True, text=True, timeout=120
    )


@contextmanager
def dev(home, *flags):
    log = home.parent / "dev.log"
    log.write_text("")
    command = [*COMMAND, "dev", "--port", str(free_port()), *flags]
    with running("dev", command, log=log, env=environment(home)) as process:
        process.wait_until(lambda: "Ctrl-C" in log.read_text())
        yield process.popen, re.search(r"http://\S+", log.read_text())[0]


def living():
    """Each living process's parent."""
    parents = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, parent = (process / "stat").read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(process.name)] = int(parent)
    return parents


def descendants(pid):
    children = {child for child, parent in living().items() if parent == pid}
    return children.union(*map(descendants, children))


@pytest.mark.long(60)
def test_a_site_keeps_its_data_and_leaves_no_process_however_it_ends(home):
    with dev(home) as (process, url):
        assert "Ada Okafor" in requests.get(f"{url}@ada").text
        assert requests.get(f"{url}static/site/css/system.css").ok
        token = run(home, "manage", "issue_token", "--create", "zed").stdout.split()[1]
        second = run(home, "dev")
        assert second.returncode == 1
        assert f"already running on {home} (process {process.pid})" in second.stderr
        started = descendants(process.pid)
        assert len(started) > 6
        process.kill()
        eventually(lambda: not started & living().keys())

    (home / "postgres/data/postmaster.pid").write_text(f"{os.getpid()}\n")
    with dev(home, "--no-worker") as (process, url):
        headers = {"Authorization": f"Bearer {token}"}
        assert (
            requests.get(f"{url}api/v1/accounts/verify_credentials", headers=headers).json()["acct"]
            == "zed"
        )
        started = descendants(process.pid)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
        assert not started & living().keys()

    assert (home / "env").stat().st_mode & 0o777 == 0o600


def test_a_taken_port_is_named(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run(home, "dev", "--port", str(port))

    assert result.returncode == 1
    assert f"Port {port} is taken" in result.stderr


def test_a_command_without_a_running_site_says_what_to_start(home):
    result = run(home, "manage", "reconcile")

    assert result.returncode == 1
    assert "Start it (bin/dev" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SOCIALGRAPH_RECONCILE_CRON", "nightly"),
        ("SOCIALGRAPH_DIGEST_CRON", "0 0 30 2 *"),
        ("SOCIALGRAPH_INBOX_SIZE", "nightly"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(home, monkeypatch, name, value):
    monkeypatch.setenv(name, value)

    [line] = run(home, "manage", "reconcile").stderr.splitlines()

    assert line.startswith(f"{name} is '{value}'; give ")


def test_the_defaults_are_safe(home, tmp_path):
    code = "from django.conf import settings as s; print(s.DEBUG, *s.ALLOWED_HOSTS, s.SECRET_KEY)"

    first, again, other = (
        run(folder, "manage", "shell", "-v0", "-c", code).stdout.split()
        for folder in (home, home, tmp_path / "other")
    )

    assert first[:-1] == ["False", "127.0.0.1", "localhost", "[::1]"]
    assert first[-1] == again[-1] != other[-1]
    assert len(first[-1]) >= 50


def test_a_real_sites_home_is_refused_and_left_as_it_is(home):
    home.mkdir()
    stored = "SOCIALGRAPH_URL=https://social.example\nDATABASE_URL=postgres://me@127.0.0.1:1/site\n"
    (home / "env").write_text(stored)

    result = run(home, "dev")

    assert "holds the real site at https://social.example. Run socialgraph serve" in result.stderr
    assert ([file.name for file in home.iterdir()], (home / "env").read_text()) == (["env"], stored)
