"""With no way to conda-forge."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from socialgraph.embedded import programs
from socialgraph.embedded.processes import free_port

pytestmark = pytest.mark.standalone

FIND = "from socialgraph.embedded.programs import valkey_server; print(valkey_server())"


def find_valkey(path):
    with tempfile.TemporaryDirectory() as empty_cache:
        Path(empty_cache).chmod(0o755)
        environment = {
            "PATH": str(path),
            "PYTHONPATH": os.environ["PYTHONPATH"],
            "XDG_CACHE_HOME": empty_cache,
            "HTTPS_PROXY": f"http://127.0.0.1:{free_port()}",
        }
        command = [sys.executable, "-c", FIND]
        return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_a_server_on_path_is_used(tmp_path):
    (tmp_path / "redis-server").symlink_to(programs.valkey_server())

    result = find_valkey(tmp_path)

    assert "Could not fetch it" in result.stderr
    assert result.stdout.endswith(f"{tmp_path / 'redis-server'}\n")


def test_with_none_it_says_what_to_install(tmp_path):
    assert "install Valkey, or Redis 7 or newer," in find_valkey(tmp_path).stderr
