"""A real SMTP server on loopback, to which this process and its workers send."""

import re
from contextlib import contextmanager
from email import message_from_bytes, policy

import pytest

from socialgraph.embedded.processes import LOOPBACK, free_port
from tests.support.stores import eventually


class Mailbox:
    def __init__(self):
        self.messages = []
        self.refusal = None

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def to(self, address):
        return [message for message in self.messages if message["To"] == address]

    def link_for(self, address):
        """The first link in the latest message, once there is one."""
        eventually(lambda: self.to(address))
        return re.search(r"https?://\S+", self.to(address)[-1].get_content())[0]


@contextmanager
def mail_server(**options):
    """Gives its mailbox and its port. The options are aiosmtpd's."""
    from aiosmtpd.controller import Controller

    box, port = Mailbox(), free_port()
    server = Controller(box, hostname=LOOPBACK, port=port, server_hostname="localhost", **options)
    server.start()
    try:
        yield box, port
    finally:
        server.stop()


@pytest.fixture
def mailbox(settings, monkeypatch):
    with mail_server() as (box, port):
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = LOOPBACK, port
        monkeypatch.setenv("EMAIL_URL", f"smtp://{LOOPBACK}:{port}")
        yield box
