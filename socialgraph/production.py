"""`socialgraph setup`, `serve`, `backup`, `restore` and `upgrade`: a real site in one home."""

import os
import re
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

from socialgraph.embedded import StartError, backups, images, services
from socialgraph.embedded.home import AlreadyRunning, Home
from socialgraph.embedded.processes import exit_on_signals
from socialgraph.embedded.supervisor import claim_port, environment_for, manage, supervise

REMEMBERED = re.compile("SOCIALGRAPH_(?!HOME)")


def setup(*, url: str, admin: str, email: str, email_url: str, sender: str, **site: str) -> None:
    """The settings are stored only once the test e-mail has gone and the admin is made."""
    home = Home.from_environment()
    given = {k: v for k, v in os.environ.items() if REMEMBERED.match(k)}
    settings = {
        "SOCIALGRAPH_PROXIES": "1",
        **given,
        **images.s3_settings(os.environ),
        "SOCIALGRAPH_URL": url,
        "EMAIL_URL": email_url,
        "DEFAULT_FROM_EMAIL": sender or email,
    }
    with services.started(home) as servers:
        print("Preparing the database", flush=True)
        environment = environment_for(home, servers.urls) | settings
        site["name"] = site["name"] or str(urlsplit(url).hostname)[:40]
        chosen = (f"{name}={value}" for name, value in site.items())
        report = manage(environment, "set_up_site", f"--admin={admin}", f"--email={email}", *chosen)
        home.update_env(settings)
    print(f"{report}The settings are in {home.path / 'env'}. {_next_step(home)}")


def serve(*, port: int, workers: int) -> NoReturn:
    exit_on_signals()
    home = Home.from_environment()
    if not _is_set_up(home):
        raise StartError(
            f"{home.path} is not set up: its file env has no SOCIALGRAPH_URL. "
            "Run socialgraph setup, or restore."
        )
    with services.started(home) as servers:
        logs = {"SOCIALGRAPH_JSON_LOGS": home.read_env().get("SOCIALGRAPH_JSON_LOGS", "on")}
        environment = logs | environment_for(home, servers.urls)
        claim_port(port)
        manage(environment, "check_site")
        supervise(home, servers, environment, port=port, web_workers=workers)


def backup(*, file: Path) -> None:
    home = _existing_home()
    with ExitStack() as stack:
        with suppress(AlreadyRunning):  # Then its services are up.
            stack.enter_context(services.started(home))
        backups.write(home, home.read_env()["DATABASE_URL"], file)
    print(f"Wrote {file}. It holds the secret key and every password's hash: keep it private.")


def restore(*, file: Path) -> None:
    home = Home.from_environment()
    if not file.is_file():
        raise StartError(f"There is no file {file}.")
    with services.started(home) as servers:
        backups.restore(home, servers.urls, file)
        manage(environment_for(home, servers.urls), "prepare_site")
    print(f"Restored into {home.path}. {_next_step(home)}")


def upgrade(*, if_needed: bool) -> None:
    """`if_needed` is for what runs at every start, the first included."""
    home = Home.from_environment() if if_needed else _existing_home()
    with services.started(home, refresh=True) as servers:
        database_url = servers.urls["DATABASE_URL"]
        environment = environment_for(home, servers.urls)
        if not if_needed or (backups.has_site(database_url) and _migrations_wait(environment)):
            file = home.folder("backups") / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}.tar"
            backups.write(home, database_url, file)
            print(f"Wrote {file}", flush=True)
        manage(environment, "prepare_site")
    print("The database is up to date.", *([] if if_needed else [_next_step(home)]))


def _migrations_wait(environment: Mapping[str, str]) -> bool:
    return "[ ]" in manage(environment, "showmigrations", "--plan", "--skip-checks")


def _is_set_up(home: Home) -> bool:
    return "SOCIALGRAPH_URL" in {**home.read_env(), **os.environ}


def _next_step(home: Home) -> str:
    return f"Now run: socialgraph {'serve' if _is_set_up(home) else 'dev'}"


def _existing_home() -> Home:
    """In a container, a home has its secret key, and its database is named by the environment."""
    home = Home.from_environment()
    has_key = (home.path / "secrets" / backups.SECRET_KEY).exists()
    if not ("DATABASE_URL" in home.read_env() or (has_key and os.environ.get("DATABASE_URL"))):
        raise StartError(f"There is no site in {home.path}. Set SOCIALGRAPH_HOME to its folder.")
    return home
