"""Runs a site's commands and reads it over HTTP. It imports no release, so it can visit any."""

import base64
import hashlib
import hmac
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import psycopg
import requests

HOST = "social.test"
URL = f"http://{HOST}"


def one_time_code(secret):
    step = (int(time.time()) // 30).to_bytes(8)
    digest = hmac.digest(base64.b32decode(secret), step, "sha1")
    return f"{(int.from_bytes(digest[digest[-1] % 16 :][:4]) % 2**31) % 10**6:06}"


class Site:
    """One home, under the code in one checkout."""

    def __init__(self, checkout, home, environment):
        self.home = home
        self._options = {
            "cwd": checkout,
            "env": {**environment, "SOCIALGRAPH_HOME": str(home), "PYTHONPATH": str(checkout)},
        }

    @property
    def settings(self):
        return dict(line.split("=", 1) for line in (self.home / "env").read_text().splitlines())

    def run(self, *arguments):
        command = [sys.executable, "-m", "socialgraph", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, **self._options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    @contextmanager
    def running(self, *arguments):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        command = [sys.executable, "-m", "socialgraph", *arguments, f"--port={self.port}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, **self._options) as process:
            try:
                assert any(b"Ctrl-C" in line for line in process.stdout)
                yield
            finally:
                process.terminate()

    def sql(self, statement, *parameters):
        with psycopg.connect(self.settings["DATABASE_URL"], autocommit=True) as database:
            found = database.execute(statement, parameters or None)
            return [] if found.description is None else found.fetchall()

    def wait_until_none(self, query, seconds=90):
        deadline = time.monotonic() + seconds
        while rows := self.sql(query):
            assert time.monotonic() < deadline, rows
            time.sleep(0.1)

    def tables(self):
        """Every row of every table."""
        names = self.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        return {
            name: [row for (row,) in self.sql(f"SELECT to_jsonb(row) FROM {name} AS row")]
            for (name,) in names
        }


class Visitor:
    """A browser with its cookies, or a program with its headers."""

    def __init__(self, site, headers=None, cookies=None):
        self.site, self.headers, self.cookies = site, headers or {}, dict(cookies or {})

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False
            cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
            response = session.request(
                method,
                f"http://127.0.0.1:{self.site.port}{path.removeprefix(URL)}",
                headers={"Host": HOST, "Cookie": cookies, **self.headers},
                allow_redirects=False,
                **options,
            )
        self.cookies |= response.cookies.get_dict()
        return response

    def api(self, method, path, files=None, **fields):
        body = {"files": files, "data": fields} if files else {"json": fields or None}
        response = self.request(method, f"/api/v1/{path}", **body)
        assert response.status_code == 200, response.text
        return response.json()

    def submit(self, path, files=None, **fields):
        self.request("GET", "/accounts/password/reset/")  # Any form sets the CSRF cookie.
        fields["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        return self.request("POST", path, data=fields, files=files)

    def read(self, path):
        """A page's status, or the API's answer with a digest in place of each image's address."""
        response = self.request("GET", path)
        if not path.startswith("/api/"):
            return response.status_code
        assert response.status_code == 200, response.text
        return self._with_digests(response.json())

    def _with_digests(self, value):
        if isinstance(value, dict):
            return {name: self._with_digests(each) for name, each in value.items()}
        if isinstance(value, list):
            return list(map(self._with_digests, value))
        if isinstance(value, str) and value.startswith(f"{URL}/media/"):
            image = Visitor(self.site).request("GET", value)
            assert image.status_code == 200, value
            return hashlib.sha256(image.content).hexdigest()[:16]
        return value
