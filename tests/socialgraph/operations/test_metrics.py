import requests
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from tests.support import stores
from tests.support.people import Api, follow
from tests.support.servers import web_server


def test_a_site_with_no_token_has_no_metrics():
    assert Client().get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404


def test_a_scraper_with_the_token_reads_those_of_every_process(alice, bob, tmp_path):
    follow(bob, alice)
    Api(alice).publish()
    stores.manage("reconcile")
    settings = {"SOCIALGRAPH_METRICS_TOKEN": "sesame", "PROMETHEUS_MULTIPROC_DIR": str(tmp_path)}

    with web_server(**settings) as site:
        for _ in range(20):
            requests.get(f"{site}/api/v1/accounts/{alice.id}")
        refused, answer = (
            requests.get(f"{site}/metrics", headers={"Authorization": f"Bearer {token}"})
            for token in (Api(alice).token, "sesame")
        )

    families = text_string_to_metric_families(answer.text)
    values = {
        (sample.name.removeprefix("socialgraph_"), *sorted(sample.labels.values())): sample.value
        for family in families
        for sample in family.samples
    }
    assert refused.status_code == 404
    assert (
        values["request_seconds_count", "2xx", "GET", "api/v1/accounts/<account:account_id>"] == 20
    )
    assert values["outbox_rows", "fanout"] == 1
    assert values["outbox_lag_seconds", "fanout"] > 0 == values["outbox_lag_seconds", "cache"]
    assert (values["cache_up",], values["reconcile_differences",]) == (1, 0)
    assert values["cache_hits_total",] > 0
