"""A real site without Docker, as an operator runs it."""

import os
import re
import signal
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
import requests

from bench.support.parts import descendants
from core.models import ScheduledRun
from socialgraph.embedded import StartError, backups, services
from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import free_port, running
from socialgraph.embedded.supervisor import celery_commands
from tests.socialgraph.embedded.test_dev import COMMAND, environment, run
from tests.support import servers, stores
from tests.support.images import picture
from tests.support.proxy import tls_proxy

PASSWORD = "a long password 42"


@contextmanager
def serving(home, port):
    log = home.with_suffix(".log")
    command = [*COMMAND, "serve", f"--port={port}", "--workers=1"]
    with running("serve", command, log=log, env=environment(home)) as process:
        process.wait_until(lambda: "Ctrl-C" in log.read_text())
        yield log


class Visitor(requests.Session):
    def __init__(self, url, certificate):
        super().__init__()
        self.url, self.verify, self.trust_env = url, str(certificate), False

    def submit(self, path, **fields):
        self.get(address := self.url + path)
        fields["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        return self.post(address, fields, headers={"Origin": self.url})

    def api(self, method, path, token, **options):
        headers = {"Authorization": f"Bearer {token}"}
        answer = self.request(method, f"{self.url}/api/v1/{path}", headers=headers, **options)
        assert answer.ok, answer.text
        return answer.json()


@pytest.mark.long(90)
def test_from_an_empty_home_to_a_sign_up_and_through_a_backup(tmp_path, mailbox, monkeypatch):
    first, second, file, certificate = (tmp_path / name for name in ("a", "b", "site.tar", "pem"))
    email_url, port = os.environ["EMAIL_URL"], free_port()
    monkeypatch.delenv("EMAIL_URL")

    with tls_proxy(port, certificate) as url:
        terms = ("setup", "--url", url, "--admin", "root", "--email", "root@example.com")
        monkeypatch.setenv("SOCIALGRAPH_METRICS_TOKEN", "scraper")
        chosen = run(first, *terms, "--email-url", email_url, "--name", "Bees").stdout
        assert (
            "Name: Bees\nAccess: anyone can read what is public\nSign-up: by invitation" in chosen
        )
        monkeypatch.delenv("SOCIALGRAPH_METRICS_TOKEN")
        assert Home(first).read_env()["SOCIALGRAPH_METRICS_TOKEN"] == "scraper"
        assert [message["To"] for message in mailbox.messages] == ["root@example.com"]
        ann = Visitor(url, certificate)

        def seen():
            paths = ("accounts/1", "accounts/1/followers", "timelines/home")
            *accounts, [post] = (ann.api("GET", path, token) for path in paths)
            image = ann.get(post["media_attachments"][0]["url"])
            return accounts, post, image.status_code, image.content, "Sign out" in ann.get(url).text

        with serving(first, port) as log:
            assert "sign_up=open" in run(first, "manage", "site_settings", "sign_up=open").stdout
            passwords = {"password1": PASSWORD, "password2": PASSWORD}
            ann.submit("/accounts/signup/", username="ann", email="ann@example.com", **passwords)
            ann.submit(mailbox.link_for("ann@example.com").removeprefix(url))
            token = run(first, "manage", "issue_token", "ann").stdout.split()[1]
            ann.api("POST", "accounts/1/follow", token)
            image = ann.api("POST", "media", token, files={"file": picture()})
            ann.api("POST", "statuses", token, json={"media_ids": [image["id"]]})
            before = seen()
            assert run(first, "backup", file).returncode == 0
        assert "WARNINGS" not in log.read_text()
        assert f"running at {url}/, through a proxy to http://127.0.0.1:{port}/" in log.read_text()
        assert all(cookie.secure for cookie in ann.cookies)
        assert (before[0][0]["followers_count"], before[2], before[4]) == (1, 200, True)

        assert run(second, "restore", file).stdout.endswith("Now run: socialgraph serve\n")
        with serving(second, port):
            assert seen() == before

    assert "already has a site" in run(second, "restore", file).stderr
    Home(second).write("env", (second / "env").read_text().replace("SOCIALGRAPH_URL", "#"))
    said = run(second, "upgrade").stdout
    assert re.findall(r"^Fetching (\S+)", said, re.MULTILINE) == ["postgresql", "valkey-server"]
    assert re.search(r"Wrote .*backups/.*tar\nThe database is up .* socialgraph dev\n$", said)
    assert file.stat().st_mode & 0o777 == 0o600
    file.write_bytes(file.read_bytes()[:1_024])
    empty = urlsplit(os.environ["DATABASE_URL"])._replace(path="postgres").geturl()
    with pytest.raises(StartError, match="is not a whole backup"):
        backups.restore(Home(tmp_path / "c"), {"DATABASE_URL": empty}, file)


@pytest.mark.standalone
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["serve"], "has no SOCIALGRAPH_URL"),
        (["backup", "x.tar"], "There is no site"),
        (["setup", "--url", "social.example/path"], "with no path"),
    ],
)
def test_a_command_that_cannot_run_says_why(tmp_path, arguments, cause):
    assert cause in run(tmp_path / "home", *arguments).stderr


@pytest.mark.standalone
def test_an_operators_own_database_is_remembered(tmp_path):
    home, own = Home(tmp_path), "postgres://me:secret@db.example/site"
    home.update_env({"DATABASE_URL": own, "CACHE_URL": f"redis://:{home.secret('cache')}@x"})

    assert services.own_urls(home, {"GRAPH_URL": "off"}) == {
        "DATABASE_URL": own,
        "GRAPH_URL": "off",
    }


def test_a_small_sites_worker_ends_when_its_beat_is_killed(tmp_path):
    [command] = celery_commands(Home(tmp_path), is_small=True).values()

    with running("Celery", command, env=servers.environment()) as worker:
        stores.eventually(ScheduledRun.objects.exists)  # Beat has had a sweep run.
        [beat] = descendants(worker.popen.pid)
        os.kill(beat, signal.SIGKILL)

        stores.eventually(lambda: worker.popen.poll() is not None)
