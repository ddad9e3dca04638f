"""What `socialgraph serve` holds with default settings: idle, and under a mixed load."""

import io
import os
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import requests
from PIL import Image

from bench.support.parts import descendants
from socialgraph.embedded.processes import free_port, running

COMMAND = [sys.executable, "-m", "socialgraph"]
SETTLING_SECONDS, IDLE_SECONDS, LOAD_SECONDS = 30, 60, 60
MOST_IDLE_MB, MOST_IDLE_SHARE, MOST_BUSY_MB = 450, 0.02, 1_000
PEOPLE, UPLOADERS, PHOTO = 8, 4, (4_000, 3_000)


def run(scale: float) -> bool:
    with TemporaryDirectory(prefix="socialgraph-bench-") as home:
        port, log = free_port(), Path(home, "serve.log")
        url = f"http://127.0.0.1:{port}"
        own = {"SOCIALGRAPH_HOME": home, "SOCIALGRAPH_URL": url, "EMAIL_URL": "smtp://127.0.0.1:1"}
        env = os.environ | own | {"SOCIALGRAPH_RATE_LIMITS": "off"}
        subprocess.run([*COMMAND, "upgrade", "--if-needed"], env=env, check=True)
        with running("serve", [*COMMAND, "serve", f"--port={port}"], env=env, log=log) as serve:
            serve.wait_until(lambda: "Ctrl-C" in log.read_text())
            names = [f"user{n}" for n in range(PEOPLE)]
            issued = subprocess.check_output(
                [*COMMAND, "manage", "issue_token", "--create", *names], env=env, text=True
            )
            pid, tokens = serve.popen.pid, issued.split()[1::2]
            idle_mb, share = _idle(pid, scale)
            busy_mb, statuses = _busy(pid, url, tokens, LOAD_SECONDS * scale)
            print(f"Under load: {busy_mb:.0f} MB at most, answers {dict(statuses)}")
            print("Afterwards:")
            _idle(pid, scale)
    is_small = idle_mb < MOST_IDLE_MB and share < MOST_IDLE_SHARE and busy_mb < MOST_BUSY_MB
    return is_small and set(statuses) == {200}


def _idle(pid: int, scale: float) -> tuple[float, float]:
    time.sleep(SETTLING_SECONDS * scale)
    began = _processor_seconds(pid)
    time.sleep(seconds := IDLE_SECONDS * scale)
    share, held = (_processor_seconds(pid) - began) / seconds, _kilobytes(pid)
    parts = ", ".join(f"{name} {kb / 1024:.0f}" for name, kb in held.most_common())
    print(f"Idle: {held.total() / 1024:.0f} MB ({parts}), {share:.1%} of a core")
    return held.total() / 1024, share


def _busy(pid: int, url: str, tokens: list[str], seconds: float) -> tuple[float, Counter[int]]:
    photo, deadline, peak = _photo(), time.monotonic() + seconds, 0

    def use(number: int) -> Counter[int]:
        session, statuses, random = requests.Session(), Counter[int](), Random(number)
        session.trust_env, session.headers["Authorization"] = False, f"Bearer {tokens[number]}"
        session.hooks["response"].append(lambda answer, **_: statuses.update([answer.status_code]))
        while time.monotonic() < deadline:
            other = random.choice([id for id in range(1, PEOPLE + 1) if id != number + 1])
            session.post(f"{url}/api/v1/accounts/{other}/{random.choice(['follow', 'unfollow'])}")
            sent = (
                session.post(f"{url}/api/v2/media", files={"file": photo})
                if number < UPLOADERS
                else None
            )
            images = [sent.json()["id"]] if sent else []
            session.post(f"{url}/api/v1/statuses", json={"status": "Hello", "media_ids": images})
            for path in ("/api/v1/timelines/home", "/api/v1/notifications", f"/@user{other - 1}"):
                session.get(url + path)
        return statuses

    with ThreadPoolExecutor(PEOPLE) as pool:
        uses = [pool.submit(use, number) for number in range(PEOPLE)]
        while not all(each.done() for each in uses):
            peak = max(peak, _kilobytes(pid).total())
            time.sleep(0.2)
    return peak / 1024, sum((each.result() for each in uses), Counter())


def _photo() -> bytes:
    """Of 12 megapixels, as a phone takes."""
    grain = Image.frombytes("RGB", (1_000, 750), Random(1).randbytes(3 * 1_000 * 750))
    grain.resize(PHOTO).save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()


def _kilobytes(root: int) -> Counter[str]:
    """Each program's proportional set size."""
    held = Counter[str]()
    for pid in (root, *descendants(root)):
        with suppress(FileNotFoundError, ProcessLookupError, IndexError):
            command = Path(f"/proc/{pid}/cmdline").read_text()
            kind = re.search(r"postgres|valkey|redis|celery|front|converter", command)
            size = re.findall(
                r"^Pss:\s*([0-9]+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M
            )
            held[kind[0] if kind else "serve"] += int(size[0])
    return held


def _processor_seconds(root: int) -> float:
    """With that of children that have ended."""
    ticks = 0
    for pid in (root, *descendants(root)):
        with suppress(FileNotFoundError, ProcessLookupError):
            ticks += sum(
                map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15])
            )
    return ticks / os.sysconf("SC_CLK_TCK")
