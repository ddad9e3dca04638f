"""Runs the web server and Celery beside the services, and watches them all."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import ExitStack, closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import NoReturn

from socialgraph.embedded import StartError, services
from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import LOOPBACK, free_port, running

DEFAULT_PORT = 8000
PYTHON = [sys.executable, "-m"]
CELERY = [*PYTHON, "celery", "--app=socialgraph.celery", "--quiet"]
# Each worker's queues, on a site that is scaled up. They are apart so that a large fan-out or a
# slow receiver delays nothing else.
WORKERS = ("default,graph", "fanout", "mail,webhooks,archives,push,clips,cards")
POOLS = {
    # One process keeps the cache busy while the other is in SQL.
    "fanout": ["--concurrency=2"],
    # Its jobs wait on other servers or take long, so each has a thread.
    "mail,webhooks,archives,push,clips,cards": ["--pool=threads", "--concurrency=24"],
    # A process costs 100 MB, so a small site has one for all, with the threads of all three.
    ",".join(WORKERS): ["--pool=threads", "--concurrency=28"],
}
# Celery's warning about root concerns pickled messages, and ours are JSON.
QUIET = {"PYTHONWARNINGS": "ignore:You're running the worker with superuser privileges"}


def web_command(port: int, workers: int) -> list[str]:
    where = [f"--host={LOOPBACK}", f"--port={port}"]
    return [*PYTHON, "socialgraph.front", *where, f"--workers={workers}"]


def worker_command(*queues: str) -> list[str]:
    served = ",".join(queues)
    names = [f"--queues={served}", f"--hostname={served.partition(',')[0]}@%h"]
    pool = POOLS.get(served, ["--concurrency=1"])
    return [*CELERY, "worker", *names, *pool, "--without-mingle", "--without-gossip"]


def beat_command(schedule: Path) -> list[str]:
    return [*CELERY, "beat", f"--schedule={schedule}"]


def celery_commands(home: Home, *, is_small: bool) -> dict[str, list[str]]:
    """By each process's name. A small site's worker is its beat too."""
    schedule = home.folder("beat") / "schedule"
    if is_small:
        return {"Celery": [*worker_command(*WORKERS), "--beat", f"--schedule={schedule}"]}
    workers = {f"The Celery worker for {queues}": worker_command(queues) for queues in WORKERS}
    return workers | {"Celery beat": beat_command(schedule)}


def is_healthy(port: int) -> bool:
    try:
        with closing(HTTPConnection(LOOPBACK, port, timeout=10)) as connection:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == HTTPStatus.OK
    except (OSError, HTTPException):
        return False


def claim_port(port: int) -> int:
    if free_port(port) != port:
        raise StartError(f"Port {port} is taken or not allowed. Choose another with --port.")
    return port


def environment_for(home: Home, urls: Mapping[str, str]) -> dict[str, str]:
    fixed = {"SOCIALGRAPH_HOME": str(home.path), "PYTHONUNBUFFERED": "1"}
    return {**os.environ, **urls, **fixed, **QUIET}


def supervise(
    home: Home,
    servers: services.Services,
    environment: Mapping[str, str],
    *,
    port: int,
    web_workers: int = 1,
    worker: bool = True,
    report: str = "",
) -> NoReturn:
    """Run the web server and Celery, until any process ends or a signal comes."""
    shutil.rmtree(home.path / "metrics", ignore_errors=True)  # Those of processes that have ended.
    with ExitStack() as stack:

        def start(name: str, command: list[str]) -> None:
            servers.processes.append(stack.enter_context(running(name, command, env=environment)))

        start("The web server", web_command(port, web_workers))
        servers.processes[-1].wait_until(lambda: is_healthy(port))
        if worker:
            for name, command in celery_commands(home, is_small=web_workers == 1).items():
                start(name, command)

        local = f"http://{LOOPBACK}:{port}"
        public = {**home.read_env(), **environment}.get("SOCIALGRAPH_URL", local)
        proxied = "" if public == local else f", through a proxy to {local}/"
        print(f"\nsocialgraph is running at {public}/{proxied}\n")
        print(f"{report}Its data is in {home.path}. Ctrl-C stops it.", flush=True)
        while True:
            for process in servers.processes:
                process.check()
            time.sleep(0.5)


def manage(environment: Mapping[str, str], *arguments: str) -> str:
    command = [*PYTHON, "socialgraph", "manage", *arguments]
    result = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)
    if result.returncode:
        raise StartError("The site could not be prepared: the cause is above.")
    return result.stdout
