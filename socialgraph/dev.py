"""`socialgraph dev`: the whole site on loopback, until it is told to stop."""

from typing import NoReturn

from socialgraph.embedded import StartError, services, supervisor
from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import LOOPBACK, exit_on_signals, free_port


def run(*, port: int | None, demo: bool, worker: bool) -> NoReturn:
    exit_on_signals()
    home = Home.from_environment()
    if url := home.read_env().get("SOCIALGRAPH_URL"):
        raise StartError(
            f"{home.path} holds the real site at {url}. Run socialgraph serve, or set "
            "SOCIALGRAPH_HOME to another folder."
        )
    with services.started(home) as servers:
        web_port = supervisor.claim_port(port) if port else free_port(supervisor.DEFAULT_PORT)
        url = f"http://{LOOPBACK}:{web_port}"
        environment = {"SOCIALGRAPH_URL": url, **supervisor.environment_for(home, servers.urls)}
        report = supervisor.manage(environment, "prepare_site", *(["--demo"] if demo else []))
        supervisor.supervise(
            home, servers, environment, port=web_port, worker=worker, report=report
        )
