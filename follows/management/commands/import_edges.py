from argparse import ArgumentParser
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from accounts import names
from follows.transfer.edge_lists import EdgeList
from follows.transfer.lines import read_lines
from follows.transfer.loader import STEPS, Summary, load_edges
from socialgraph.core.errors import Refused

BAR = "{desc:18} {percentage:3.0f}%|{bar}| {elapsed}"


class Command(BaseCommand):
    help = "Load an edge list, all or nothing. A row 'a b' means that a follows b."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="text or CSV, plain or gzipped")
        parser.add_argument("--prefix", default="u", help="node 42 becomes PREFIX42 (default: u)")
        parser.add_argument("--undirected", action="store_true", help="a row stands for both ways")
        parser.add_argument(
            "--merge", action="store_true", help="also join accounts that people signed up for"
        )

    def handle(
        self, *, file: Path, prefix: str, undirected: bool, merge: bool, **options: Any
    ) -> None:
        if not names.is_valid(f"{prefix}0"):
            raise CommandError(f"--prefix {prefix!r} cannot start a username. {names.RULE}")
        quiet = options["verbosity"] == 0
        try:
            with (
                file.open("rb") as source,
                tqdm(total=len(STEPS), bar_format=BAR, disable=quiet) as bar,
            ):

                def show(step: str) -> None:
                    bar.n = STEPS.index(step)
                    bar.set_description_str(step)

                edges = EdgeList(_tracked(source, file.stat().st_size, bar), prefix=prefix)
                undirected = undirected or edges.layout.undirected
                summary = load_edges(edges, undirected=undirected, merge=merge, on_step=show)
                bar.n = len(STEPS)
                bar.set_description_str("Done")
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except Refused as refusal:
            raise CommandError(f"{refusal} Nothing was stored.") from None
        if edges.first is None:
            raise CommandError(f"{file} holds no edges.")
        line, edge, ignored = edges.first
        note = f"The first edge is on line {line}: @{edge.follower} follows @{edge.followee}."
        self.stderr.write(f"{note} Its other cells were ignored." if ignored > 0 else note, str)
        self._report(summary)

    def _report(self, summary: Summary) -> None:
        self.stdout.write(
            f"accounts: {summary.accounts:,} ({summary.new_accounts:,} new)\n"
            f"follows: {summary.follows:,} ({summary.new_follows:,} new)\n"
            f"self loops: {summary.self_loops:,} (skipped)\n"
            f"duplicates: {summary.duplicates:,} (skipped)"
        )
        for obstacle, count in summary.skipped.items():
            self.stdout.write(f"{obstacle}: {count:,} (skipped)")


def _tracked(source: BufferedReader, size: int, bar: "tqdm[Any]") -> Iterator[str]:
    """The file's lines, with the share of it that is read as the bar's first step."""
    for number, line in enumerate(read_lines(source)):
        if number % 20_000 == 0 and size and source.seekable():
            bar.n = source.tell() / size
            bar.refresh()
        yield line
