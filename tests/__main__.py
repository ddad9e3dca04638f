"""What `bin/test` runs: pytest, on services that live as long as it does."""

import os
import signal
import sys
import tempfile
from pathlib import Path

from socialgraph.embedded import StartError, services
from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import exit_on_signals, running


def main():
    exit_on_signals(status=130)
    # Django makes a database of its own on the server that DATABASE_URL names. Redis has no such
    # fence, and the tests flush it, so a CACHE_URL or BROKER_URL from outside is never used.
    own = {"DATABASE_URL": os.environ.get("DATABASE_URL", "")}
    with (
        tempfile.TemporaryDirectory(prefix="socialgraph-test-") as folder,
        services.started(Home(Path(folder)), own, durable=False) as started,
    ):
        environment = {
            **{k: v for k, v in os.environ.items() if not k.startswith("SOCIALGRAPH_")},
            **started.urls,
            "SOCIALGRAPH_HOME": folder,
            "SOCIALGRAPH_TEST_SERVICES": "1",
            "DJANGO_SETTINGS_MODULE": "tests.settings",
        }
        command = [sys.executable, "-m", "pytest", *sys.argv[1:]]
        root = Path(__file__).parent.parent
        with running("pytest", command, stop=signal.SIGINT, env=environment, cwd=root) as pytest:
            return pytest.popen.wait()


try:
    sys.exit(main())
except StartError as error:
    sys.exit(str(error))
