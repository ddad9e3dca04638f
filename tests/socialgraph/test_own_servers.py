"""The cache, the broker and the graph database, on a real server that has a certificate."""

import json
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import quote

import pytest
import redis

from core.models import ScheduledRun
from socialgraph.embedded import programs, valkey
from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import free_port
from socialgraph.embedded.supervisor import CELERY
from tests.support import stores
from tests.support.proxy import write_certificate
from tests.support.servers import environment

PASSWORD = "p/a#s?s@w;o:r[d]%"
# Settings are read once, so each set of URLs needs a process.
TRY_EACH = """
import json, django
django.setup()
from follows.discovery import falkor
from socialgraph.celery import app
from core.redis import client

def outcome(use):
    try:
        use()
    except Exception as error:
        return "distrusted" if "CERTIFICATE_VERIFY_FAILED" in str(error) else repr(error)
    return "reached"

uses = client.lookups, lambda: app.send_task("core.tasks.sweep"), falkor.current_build
print(json.dumps([outcome(use) for use in uses]))
"""


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """It names `localhost`, and is its own authority."""
    write_certificate(file := tmp_path_factory.mktemp("tls") / "localhost.pem")
    return file


@contextmanager
def tls_server(folder, certificate, *config):
    """Yields a URL of it, less the scheme, and a client that needs no TLS."""
    port = free_port()
    config = [
        *config,
        f"tls-port {port}",
        f"tls-cert-file {certificate}",
        f"tls-key-file {certificate}",
        "tls-auth-clients no",
        f'user me on ">{PASSWORD}" ~* &* +@all',
    ]
    program = programs.valkey_server()
    served = valkey.serving(Home(folder), free_port(), role="graph", program=program, config=config)
    with served as (url, _), redis.Redis.from_url(url) as client:
        yield f"me:{quote(PASSWORD, safe='@;:')}@localhost:{port}/0", client


@pytest.fixture(scope="module")
def server(tmp_path_factory, certificate):
    if not (found := programs.falkordb()):
        pytest.skip("FalkorDB is not installed")
    module = f'loadmodule "{found[1]}"'
    with tls_server(tmp_path_factory.mktemp("server"), certificate, module) as served:
        yield served


def outcomes(url, names=("CACHE_URL", "BROKER_URL", "GRAPH_URL")):
    """For the cache, the broker and the graph database."""
    env = environment(**dict.fromkeys(names, url))
    ended = subprocess.run([sys.executable, "-c", TRY_EACH], env=env, capture_output=True)
    assert ended.returncode == 0, ended.stderr
    return json.loads(ended.stdout)


def test_an_unknown_authority_is_distrusted(server):
    address = server[0].replace(";", "%3B")

    assert outcomes(f"rediss://{address}") == ["distrusted"] * 3


def test_a_certificate_for_another_host_is_distrusted(server, certificate):
    address = server[0].replace("localhost", "127.0.0.1")

    assert outcomes(f"valkeys://{address}?ssl_ca_certs={certificate}") == ["distrusted"] * 3


def test_ones_own_authority_is_named_in_the_url(server, certificate):
    assert outcomes(f"valkeys://{server[0]}?ssl_ca_certs={certificate}") == ["reached"] * 3


def test_valkeys_scheme_works_without_tls(server):
    port = server[1].get_connection_kwargs()["port"]

    assert outcomes(f"valkey://me:{quote(PASSWORD, safe='')}@127.0.0.1:{port}") == ["reached"] * 3


def test_each_node_of_a_cluster_must_have_the_name_that_it_announces(tmp_path, certificate):
    config = ["cluster-enabled yes", f"cluster-port {free_port()}", "cluster-announce-ip 127.0.0.1"]
    with tls_server(tmp_path, certificate, *config) as (address, node):
        node.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16_383)
        url = f"rediss://{address}?ssl_ca_certs={certificate}"
        assert outcomes(url, ["CACHE_URL"])[0] == "distrusted"

        node.config_set("cluster-announce-hostname", "localhost")
        node.config_set("cluster-preferred-endpoint-type", "hostname")

        assert outcomes(url, ["CACHE_URL"])[0] == "reached"


def test_celerys_own_command_distrusts_an_unknown_authority(server):
    env = environment(BROKER_URL=f"rediss://{server[0].replace(';', '%3B')}")

    ended = subprocess.run([*CELERY, "call", "any"], env=env, capture_output=True, text=True)

    assert "CERTIFICATE_VERIFY_FAILED" in ended.stderr


def test_a_real_worker_and_beat_use_ones_own_broker(server, certificate, start_celery):
    start_celery(beat=True, BROKER_URL=f"valkeys://{server[0]}?ssl_ca_certs={certificate}")

    stores.eventually(ScheduledRun.objects.exists)
