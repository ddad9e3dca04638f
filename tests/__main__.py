"""What `bin/test` runs: pytest, with a temporary folder for the servers that its tests start."""

import os
import re
import signal
import sys
import tempfile
from pathlib import Path

from socialgraph.embedded.processes import exit_on_signals, running

# The whole suite is split between this many processes. Some test is always waiting for a server.
WORKERS = min((os.cpu_count() or 1) + 2, 4)
# Django makes a database of its own on the server that DATABASE_URL names, so that is passed on,
# with the setting that goes with it. Redis has no such fence, and the tests flush it. Without
# bytecode, each run and each process that a test starts would compile the project again.
NOT_INHERITED = re.compile(
    "SOCIALGRAPH_(?!PREPARED_STATEMENTS)|(CACHE|BROKER|GRAPH)_URL|PYTHONDONTWRITEBYTECODE"
)


def main():
    exit_on_signals(status=130)
    arguments = [each for each in sys.argv[1:] if each != "--cluster"]
    command = [sys.executable, "-m", "pytest", *(arguments or [f"--numprocesses={WORKERS}"])]
    with tempfile.TemporaryDirectory(prefix="socialgraph-test-") as folder:
        environment = {k: v for k, v in os.environ.items() if not NOT_INHERITED.match(k)} | {
            "DJANGO_SETTINGS_MODULE": "tests.settings",
            "TEST_HOMES": folder,
            "TEST_CLUSTER": "on" if "--cluster" in sys.argv else "",
            "TEST_DATABASE_URL": os.environ.get("DATABASE_URL", ""),
        }
        root = Path(__file__).parent.parent
        with running("pytest", command, stop=signal.SIGINT, env=environment, cwd=root) as pytest:
            return pytest.popen.wait()


sys.exit(main())
