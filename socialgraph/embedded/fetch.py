"""Installs the newest build of a conda-forge package: `python -m ... SPEC STEM`.

Each build gets a folder of its own, `STEM.<digest>`, so that neither a failure nor a site that is
running meets half of one.
"""

import asyncio
import hashlib
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve

from socialgraph.embedded.programs import COMPLETE

SOLVE_SECONDS = 120


async def fetch(spec: str, stem: str) -> None:
    async with asyncio.timeout(SOLVE_SECONDS):
        records = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    digest = hashlib.sha256(" ".join(sorted(each.file_name for each in records)).encode())
    prefix = Path(f"{stem}.{digest.hexdigest()[:8]}")
    if not (prefix / COMPLETE).exists():
        await install(records, target_prefix=prefix, show_progress=True)
    (prefix / COMPLETE).touch()


if __name__ == "__main__":
    try:
        asyncio.run(fetch(*sys.argv[1:]))
    except Exception as error:  # The installer's errors share no narrower base.
        cause = str(error).partition("\n")[0] or type(error).__name__
        sys.exit(f"Could not fetch it ({cause}). Looking for one on this machine.")
