"""The compose files as Compose reads them. Their commands run here, with no Docker engine."""

import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from core.db import sql
from socialgraph.embedded import programs
from tests.socialgraph.embedded.test_dev import environment
from tests.support import servers

ROOT = Path(__file__).parents[3]
PASSWORD = "a/b#c@d%e?f"
OPERATORS = {
    "DOMAIN": "social.example",
    "POSTGRES_PASSWORD": PASSWORD,
    "EMAIL_URL": "consolemail://",
    "DEFAULT_FROM_EMAIL": "ada@social.example",
}


def config(*files, **variables):
    command = [programs.fetched("docker-compose", 5) / "docker-compose", f"--env-file={os.devnull}"]
    command += [f"--file={ROOT / file}" for file in ("docker-compose.yml", *files)]
    return json.loads(subprocess.check_output([*command, "config", "--format=json"], env=variables))


def production(**variables):
    return config("deploy/compose.production.yml", **OPERATORS, **variables)


@pytest.mark.standalone
def test_a_real_site_keeps_its_volumes_and_the_demo_shares_none():
    demo, real = (
        {volume["name"] for volume in each["volumes"].values()} for each in (config(), production())
    )

    assert real >= {"socialgraph_home", "socialgraph_postgres"}
    assert not demo & real


@pytest.mark.standalone
def test_the_proxy_is_reached_over_ipv6_itself():
    site = production()
    [network] = site["services"]["proxy"]["networks"]

    assert site["networks"][network].get("enable_ipv6")
    assert network in site["services"]["web"]["networks"]


@pytest.mark.parametrize("name", ["AWS_REGION", "AWS_DEFAULT_REGION"])
@pytest.mark.standalone
def test_every_container_of_the_site_gets_the_s3_region(name):
    services = production(**{name: "eu-north-1"})["services"].values()

    assert {each["environment"].get(name) for each in services if "build" in each} == {"eu-north-1"}


@pytest.fixture
def database(empty_database):
    """As the container makes it: its owner has the operator's password. A URL that has none."""
    server = urlsplit(empty_database)
    name = server.path.strip("/")
    with psycopg.connect(empty_database, autocommit=True) as connection:
        connection.execute(f"CREATE ROLE {name} LOGIN SUPERUSER PASSWORD '{PASSWORD}'")
    yield f"postgres://{name}@{server.hostname}:{server.port}/{name}"
    with psycopg.connect(empty_database, autocommit=True) as connection:
        connection.execute(f"REASSIGN OWNED BY {name} TO CURRENT_USER")
    sql.execute(f"DROP ROLE {name}")


@pytest.mark.long(50)
def test_a_start_backs_up_only_before_it_migrates_and_a_backup_can_be_had(tmp_path, database):
    prepare = production()["services"]["prepare"]
    variables = {name: value for name, value in prepare["environment"].items() if value}
    assert variables["DATABASE_URL"] == "postgres://socialgraph@postgres/socialgraph"
    on_loopback = {name: servers.environment()[name] for name in ("CACHE_URL", "BROKER_URL")}
    variables |= {**on_loopback, "DATABASE_URL": database, "GRAPH_URL": "off"}

    def run(*command):
        env = environment(tmp_path) | variables
        subprocess.run([sys.executable, "-m", *command], env=env, check=True)
        return list(tmp_path.glob("backups/*"))

    assert run(*prepare["command"]) == []
    (tmp_path / "env").unlink()  # The home of an earlier release has none.
    assert run("socialgraph", "backup", tmp_path / "site.tar") == []
    assert (tmp_path / "site.tar").exists()
    assert run(*prepare["command"]) == []
    with psycopg.connect(database, password=PASSWORD, autocommit=True) as connection:
        connection.execute("DROP TABLE mfa_authenticator")
        connection.execute("DELETE FROM django_migrations WHERE app = 'mfa'")
        assert len(run(*prepare["command"])) == 1
        assert connection.execute("SELECT FROM mfa_authenticator").rowcount == 0
