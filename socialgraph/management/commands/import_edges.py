import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import Any

from django import db
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from accounts import names
from core.errors import Refused
from socialgraph.portability.edges.edge_lists import EdgeList, FirstRow
from socialgraph.portability.edges.headings import Columns
from socialgraph.portability.edges.loader import JOINING, STEPS, Summary, load_edges, preview_edges
from socialgraph.portability.lines import read_lines

BAR = "{desc:18} {percentage:3.0f}%|{bar}| {elapsed}"


class Command(BaseCommand):
    help = "Load an edge list. A row 'a b' means that a follows b. A bad file stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="text or CSV, plain or gzipped")
        parser.add_argument("--prefix", default="u", help="node 42 becomes PREFIX42 (default: u)")
        parser.add_argument(
            "--header", action=BooleanOptionalAction, help="whether the first row is a header"
        )
        parser.add_argument(
            "--columns",
            type=_columns,
            metavar="FOLLOWER,FOLLOWEE[,TIME]",
            help="the columns to read, counted from 1",
        )
        ways = parser.add_mutually_exclusive_group()
        ways.add_argument(
            "--undirected", action="store_const", const=True, help="a row stands for both ways"
        )
        ways.add_argument(
            "--directed",
            action="store_const",
            const=False,
            dest="undirected",
            help="a row stands for one way, whatever the file says",
        )
        parser.add_argument(
            "--merge", action="store_true", help="also join accounts that people signed up for"
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="say what would happen, and store nothing"
        )

    def handle(
        self, *, file: Path, prefix: str, merge: bool, dry_run: bool, **options: Any
    ) -> None:
        if not names.is_valid(f"{prefix}0"):
            raise CommandError(f"--prefix {prefix!r} cannot start a username. {names.RULE}")
        quiet, begun = options["verbosity"] == 0, set[str]()
        try:
            with (
                _opened(file) as source,
                tqdm(total=len(STEPS), bar_format=BAR, disable=quiet or None) as bar,
            ):

                def show(step: str) -> None:
                    begun.add(step)
                    bar.n = STEPS.index(step)
                    bar.set_description_str(step)

                edges = EdgeList(
                    _tracked(source, file.stat().st_size, bar),
                    prefix=prefix,
                    header=options["header"],
                    columns=options["columns"],
                    undirected=options["undirected"],
                )
                load = preview_edges if dry_run else load_edges
                summary = load(edges, undirected=edges.undirected, merge=merge, on_step=show)
                bar.n = len(STEPS)
                bar.set_description_str("Done")
        except KeyboardInterrupt:
            self.stderr.write(f"The import was stopped. {_what_is_stored(begun)}")
            raise
        except (OSError, db.Error) as error:
            cause = str(error).partition("\n")[0]
            raise CommandError(f"The import failed ({cause}). {_what_is_stored(begun)}") from error
        except Refused as refusal:
            raise CommandError(f"{refusal} {_what_is_stored(begun)}") from None
        if edges.first is None:
            raise CommandError(f"{file} holds no edges.")
        self.stderr.write(_describe(edges.first, undirected=edges.undirected), str)
        self._report(summary)
        if dry_run:
            self.stdout.write("This was a dry run. Nothing was stored.")

    def _report(self, summary: Summary) -> None:
        self.stdout.write(
            f"accounts: {summary.accounts:,} ({summary.new_accounts:,} new)\n"
            f"follows: {summary.follows:,} ({summary.new_follows:,} new)\n"
            f"self loops: {summary.self_loops:,} (skipped)\n"
            f"duplicates: {summary.duplicates:,} (skipped)"
        )
        for obstacle, count in summary.skipped.items():
            self.stdout.write(f"{obstacle}: {count:,} (skipped)")


def _opened(file: Path) -> BufferedReader:
    try:
        return file.open("rb")
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from None


def _what_is_stored(steps_begun: set[str]) -> str:
    if JOINING in steps_begun:
        return "A part of it is stored. Run it again to add the rest."
    return "Nothing was stored."


def _columns(text: str) -> Columns:
    numbers = text.split(",")
    is_valid = all(re.fullmatch("[1-9][0-9]{0,3}", number) for number in numbers)
    if not is_valid or len(numbers) not in (2, 3) or len(set(numbers)) < len(numbers):
        raise ArgumentTypeError("give two or three different numbers from 1, as in 2,1 or 1,2,4")
    return Columns(*(int(number) - 1 for number in numbers))


def _describe(first: FirstRow, *, undirected: bool) -> str:
    follower, followee, moment = first.edge
    note = f"The first edge is on line {first.line}: @{follower} follows @{followee}"
    note += f", since {moment:%Y-%m-%d %H:%M:%S} UTC." if moment else "."
    if undirected:
        note += " Each row stands for both directions."
    return f"{note} Its other cells were ignored." if first.ignored_cells > 0 else note


def _tracked(source: BufferedReader, size: int, bar: "tqdm[Any]") -> Iterator[str]:
    """The file's lines, with the share of it that is read as the bar's first step."""
    for number, line in enumerate(read_lines(source)):
        if number % 20_000 == 0 and size and source.seekable():
            bar.n = source.tell() / size
            bar.refresh()
        yield line
