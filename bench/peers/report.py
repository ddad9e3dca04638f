from collections.abc import Sequence

from bench.peers.contests import FLOOR, NAMES
from bench.peers.rounds import US, Entrant, Result
from bench.support.load import Round

ROW, LABELS, BARS = 20, 330, 330
FONT = 'font-family="sans-serif" font-size="13"'


def show(result: Result) -> Result:
    print(f"\n{result.contest.work:41} requests/s (range)  p99 ms    we are  target")
    for entrant, rounds in result.rounds.items():
        rates = [each.rate for each in rounds]
        p99 = Round(ms=[ms for each in rounds for ms in each.ms]).p99
        spread = f"({min(rates):.0f}-{max(rates):.0f})"
        line = f"  {_name(entrant):40} {result.rate(entrant):6.1f} {spread:12} {p99:6.0f}"
        if entrant != US:
            line += f" {result.ratio(entrant):8.2f}x"
        if entrant.peer and entrant.token_check == "stock":
            target = result.contest.targets[entrant.peer]
            line += f" {target:6}x {'' if result.ratio(entrant) >= target else 'MISSED'}"
        print(line)
    print(f"  the longest that a job had waited: {result.longest_wait:.1f} s", flush=True)
    return result


def chart(results: Sequence[Result]) -> str:
    """Bars in SVG, each piece of work to a scale of its own."""
    parts, y = [], ROW
    for result in results:
        shown = [e for e in result.rounds if e.token_check == "stock" and e.peer != FLOOR]
        parts.append(f'<text x="10" y="{y + 14}" font-weight="bold">{result.contest.work}</text>')
        for entrant in shown:
            rate = result.rate(entrant)
            width = BARS * rate / max(map(result.rate, shown))
            colour = "#9ca3af" if entrant.peer else "#4f46e5"
            parts += [
                f'<text x="{LABELS - 8}" y="{y + 14}" text-anchor="end">{_name(entrant)}</text>',
                f'<rect x="{LABELS}" y="{y + 3}" width="{width:.0f}" height="14" fill="{colour}"/>',
                f'<text x="{LABELS + width + 6:.0f}" y="{y + 14}">{rate:,.0f}/s</text>',
            ]
            y += ROW
        y += ROW // 2
    size = f'width="{LABELS + BARS + 70}" height="{y + ROW // 2}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} {FONT}>',
            "<title>Requests a second</title>",
            f'<rect {size} fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _name(entrant: Entrant) -> str:
    name = NAMES.get(entrant.peer, "socialgraph")
    return name if entrant.token_check == "stock" else f"{name}, our token check"
