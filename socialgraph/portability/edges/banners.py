"""What Matrix Market, KONECT and SNAP files say about themselves in their first lines."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from socialgraph.portability.lines import BadLine, read_rows

_BIPARTITE = "this is a bipartite graph, whose nodes are not all accounts."
_MATRIX = re.compile(
    r"%+\s*matrixmarket\s+matrix\s+coordinate\s+\w+\s+"
    r"(general|symmetric|skew-symmetric|hermitian)\s*"
)


class Banner(NamedTuple):
    undirected: bool
    size_line: int = 0
    """Where a matrix gives its size."""
    entries: int | None = None


def read_banner(sample: Sequence[str]) -> Banner | None:
    """What the first line says, if anything. Raises `Refused` if the graph is not of follows."""
    line, text = next(((n, each) for n, each in enumerate(sample, 1) if each.strip()), (1, ""))
    text = text.strip().strip('",;').lower()
    if re.match(r"%+\s*matrixmarket", text):
        if not (matrix := _MATRIX.fullmatch(text)):
            raise BadLine(line, "of Matrix Market's forms, only 'matrix coordinate' lists edges.")
        return Banner(matrix[1] != "general", *_matrix_size(sample, line))
    if konect := re.match(r"%\s*(a?sym|bip)\b", text):
        if konect[1] == "bip":
            raise BadLine(line, _BIPARTITE)
        return Banner(konect[1] == "sym")
    if snap := re.match(r"#\s*(un)?directed graph\b", text):
        return Banner(bool(snap[1]))
    return None


def _matrix_size(sample: Sequence[str], banner_line: int) -> tuple[int, int]:
    line, cells = next(read_rows(sample, " ", comments=True), (banner_line, []))
    cells = " ".join(cells).split()  # Tabs may divide them too.
    if len(cells) != 3 or not all(re.fullmatch("[0-9]{1,18}", cell) for cell in cells):
        raise BadLine(line, "expected the matrix's numbers of rows, columns and entries.")
    rows, columns, entries = map(int, cells)
    if rows != columns:
        raise BadLine(line, _BIPARTITE)
    return line, entries
