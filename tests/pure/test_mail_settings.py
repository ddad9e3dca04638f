import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

import socialgraph.settings.mail


@pytest.mark.parametrize(
    "url",
    [
        "smtps://me:secret@mail.example:587",
        "smtp://me:secret@mail.example:99999",
        "smtp://me:secret",
        "smtp://me:secret@",
        "smtp://me:secreté@mail.example",
        "imap://me:secret/@mail.example",
        "mail.example",
    ],
)
def test_a_url_that_cannot_work_is_refused_by_name_and_without_its_password(monkeypatch, url):
    monkeypatch.setenv("EMAIL_URL", url)

    with pytest.raises(ImproperlyConfigured, match=r"^EMAIL_URL") as refusal:
        runpy.run_path(socialgraph.settings.mail.__file__)

    assert "secret" not in str(refusal.value)
