"""E-mail goes through the outbox, so a mail server that is down delays it and fails no request.

It is always plain text, in which nothing that a user wrote can become markup.
"""

import logging
import re
from smtplib import SMTPRecipientsRefused
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage

from core import outbox
from core.models import Queue

logger = logging.getLogger(__name__)

# The enhanced status codes (RFC 3463, RFC 7505) that blame the recipient's address. A reply's first
# number cannot: 550 and 554 are also how a relay refuses the site, which can be put right.
_BAD_ADDRESS = re.compile(rb"5\.1\.(1|2|3|6|10)\b")

# Printing needs no worker.
IS_PRINTED = settings.EMAIL_BACKEND.endswith("console.EmailBackend")


def send_later(*, to: str, subject: str, body: str, headers: dict[str, str] | None = None) -> None:
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(send, to=[to], subject=subject, body=body, headers=headers)


@outbox.handler("core.send_mail", Queue.MAIL, inline_batches=int(IS_PRINTED))
def send(progress: None, **message: Any) -> None:
    send_now(**message)


def send_now(*, subject: str, **message: Any) -> bool:
    """For a job on the mail queue. Says no if the address is bad, and raises on any other fault."""
    try:
        EmailMessage(" ".join(subject.split()), **message).send()
    except SMTPRecipientsRefused as error:
        if not all(
            code >= 500 and _BAD_ADDRESS.match(text) for code, text in error.recipients.values()
        ):
            raise
        logger.warning("The mail server refused an address for good: %.200s", error)
        return False
    return True
