"""socialgraph beside its Django peers, over HTTP, and then alone under a mixed load."""

from pathlib import Path

from django.core.management import call_command

from bench.peers import data, mixed, report
from bench.peers.contests import contests
from bench.peers.rounds import Arena
from bench.support import site
from bench.support.cast import Cast

POSTS = 300_000
CHART = Path("performance.svg")


def run(scale: float, file: Path) -> bool:
    call_command("import_edges", file, verbosity=0)
    call_command("seed", posts=POSTS)
    cast = Cast.join()
    data.copy_for_peers(cast)
    with (
        site.web_server() as port,
        site.web_server(DJANGO_SETTINGS_MODULE=data.PEER_SETTINGS) as peer_port,
        site.workers() as workers,
    ):
        site.wait_for_empty_outbox()
        arena = Arena(port, peer_port, workers, scale)
        results = [report.show(arena.hold(contest)) for contest in contests(cast)]
        CHART.write_text(report.chart(results))
        print(f"\nThe chart is in {CHART}.")
        return mixed.hold(cast, port, scale) and all(each.passed for each in results)
