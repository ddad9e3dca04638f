"""The folder that holds one site's data, secrets and logs."""

import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from socialgraph.embedded import StartError


class AlreadyRunning(StartError):
    """Another process holds the home."""


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> Self:
        """`SOCIALGRAPH_HOME`, else `.local` in the checkout, or here if there is no checkout."""
        root = Path(__file__).resolve().parents[2]
        base = root if (root / "manage.py").exists() else Path.cwd()
        named = os.environ.get("SOCIALGRAPH_HOME")
        return cls(Path(named).expanduser().resolve() if named else base / ".local")

    def folder(self, name: str = "") -> Path:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = self.path / name
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    def read_env(self) -> dict[str, str]:
        try:
            lines = (self.path / "env").read_text().splitlines()
        except FileNotFoundError:
            return {}
        return dict(line.split("=", 1) for line in lines if "=" in line and line[0] != "#")

    def update_env(self, values: Mapping[str, str]) -> None:
        """Set these names in the file `env`, and keep the others."""
        merged = {**self.read_env(), **values}
        self.write("env", "".join(f"{name}={value}\n" for name, value in merged.items()))

    def write(self, name: str, text: str) -> Path:
        """Replace a file in one step. Only its owner can read it."""
        return self._draft(text).replace(self.path / name)

    def secret(self, name: str, *, nbytes: int = 32) -> str:
        """A random value that is made on first use, and is the same for every process after."""
        path = self.folder("secrets") / name
        if not path.exists():
            draft = self._draft(secrets.token_hex(nbytes))
            with suppress(FileExistsError):
                path.hardlink_to(draft)
            draft.unlink()
        return path.read_text().strip()

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Hold the home for this process. The kernel lets go at its end, so no lock goes stale."""
        with (self.folder() / "lock").open("a+") as file:
            file.seek(0)
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise AlreadyRunning(
                    f"socialgraph is already running on {self.path} (process {file.read()}). "
                    "Stop it, or set SOCIALGRAPH_HOME to another folder for a second site."
                ) from None
            file.truncate()
            file.write(str(os.getpid()))
            file.flush()
            yield

    def _draft(self, text: str) -> Path:
        with tempfile.NamedTemporaryFile("w", dir=self.folder(), delete=False) as file:
            file.write(text)
        return Path(file.name)
