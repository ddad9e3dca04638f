import pytest
from django.core import checks
from django.db import connection

from socialgraph.embedded.processes import free_port
from tests.support.people import signed_in


def warnings():
    found = checks.run_checks(tags=["socialgraph"], include_deployment_checks=True)
    return [each.id for each in found]


@pytest.mark.parametrize(
    ("name", "value", "id"),
    [
        ("CELERY_BROKER_URL", None, "W001"),
        ("SOCIALGRAPH_RATE_LIMITS", False, "W002"),
        ("EMAIL_BACKEND", "django.core.mail.backends.console.EmailBackend", "W003"),
        ("SOCIALGRAPH_URL", "https://social.example", "W004"),
    ],
)
def test_a_dangerous_set_up_is_named(settings, name, value, id):
    assert warnings() == []

    setattr(settings, name, settings.CACHES["redis"]["LOCATION"] if value is None else value)

    assert warnings() == [f"socialgraph.{id}"]


@pytest.mark.faults
def test_without_postgresql_a_request_gets_a_503_and_the_site_then_recovers(alice, monkeypatch):
    client = signed_in(alice)
    client.raise_request_exception = False
    paths = ("/", f"/api/v1/accounts/{alice.id}", "/healthz", "/readyz")

    connection.close()
    with monkeypatch.context() as patch:
        patch.setitem(connection.settings_dict, "PORT", free_port())
        answers = [client.get(path) for path in paths]

    assert [each.status_code for each in answers] == [503] * 4
    assert answers[1]["Retry-After"] == "5"
    assert [client.get(path).status_code for path in paths] == [200] * 4
