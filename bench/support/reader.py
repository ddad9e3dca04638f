from django.test import Client as Browser

from accounts.auth.tokens import issue_token
from accounts.models import User
from bench.support.client import Client

CSRF = "c" * 32


class Reader:
    """Signed in, as a browser that takes gzip is, and as an app."""

    def __init__(self, port: int, user: User) -> None:
        (browser := Browser()).force_login(user)
        self._client, self._token = Client(port), issue_token(account_id=user.pk)
        self._headers = {
            "Cookie": f"sessionid={browser.cookies['sessionid'].value}; csrftoken={CSRF}",
            "Accept-Encoding": "gzip",
            "Accept-Language": "en-GB,en;q=0.9",
        }

    def open(self, path: str) -> None:
        assert self._client.call("GET", path, **self._headers).status == 200, path

    def press(self, *paths: str) -> None:
        for path in paths:
            headers = {**self._headers, "X-CSRFToken": CSRF, "X-Parts": "1"}
            assert self._client.call("POST", path, **headers).status == 200, path

    def call(self, method: str, *paths: str) -> None:
        for path in paths:
            self.json(method, path)

    def json(self, method: str, path: str) -> bytes:
        answer = self._client.call(method, path, self._token)
        assert answer.status == 200, (path, answer.body)
        return answer.body
