"""What `bin/test` runs: pytest, on services that live as long as it does."""

import os
import re
import signal
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from bench.support import cluster
from socialgraph.embedded import StartError, services
from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import exit_on_signals, running

# The whole suite is split between this many processes. Some test is always waiting for a server.
WORKERS = min((os.cpu_count() or 1) + 1, 4)
# The one that is kept goes with DATABASE_URL.
OUR_SETTING = re.compile("SOCIALGRAPH_(?!PREPARED_STATEMENTS)")


def main():
    exit_on_signals(status=130)
    arguments = [each for each in sys.argv[1:] if each != "--cluster"]
    arguments = arguments or [f"--numprocesses={WORKERS}", "--dist=worksteal"]
    # Django makes a database of its own on the server that DATABASE_URL names. Redis has no such
    # fence, and the tests flush it, so a CACHE_URL or BROKER_URL from outside is never used.
    own = {"DATABASE_URL": os.environ.get("DATABASE_URL", "")}
    with tempfile.TemporaryDirectory(prefix="socialgraph-test-") as folder, ExitStack() as stack:
        for number in range(WORKERS):
            home = Home(Path(folder, f"gw{number}"))
            if "--cluster" in sys.argv:
                own["CACHE_URL"] = stack.enter_context(cluster.started(home))[0].url
            urls = stack.enter_context(services.started(home, own, durable=False)).urls
            own = {"DATABASE_URL": urls["DATABASE_URL"]}
        inherited = {k: v for k, v in os.environ.items() if not OUR_SETTING.match(k)}
        environment = inherited | {"TEST_HOMES": folder, "DJANGO_SETTINGS_MODULE": "tests.settings"}
        command = [sys.executable, "-m", "pytest", *arguments]
        root = Path(__file__).parent.parent
        with running("pytest", command, stop=signal.SIGINT, env=environment, cwd=root) as pytest:
            return pytest.popen.wait()


try:
    sys.exit(main())
except StartError as error:
    sys.exit(str(error))
