"""Installs one conda-forge package into a folder: `python -m ... SPEC PREFIX`."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve

SOLVE_SECONDS = 120


async def fetch(spec: str, prefix: str) -> None:
    async with asyncio.timeout(SOLVE_SECONDS):
        records = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=True)


if __name__ == "__main__":
    try:
        asyncio.run(fetch(*sys.argv[1:]))
    except Exception as error:  # The installer's errors share no narrower base.
        cause = str(error).partition("\n")[0] or type(error).__name__
        sys.exit(f"Could not fetch it ({cause}). Looking for one on this machine.")
