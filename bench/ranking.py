"""Hides a tenth of a graph's connected pairs, and asks how many come back in the top ten."""

from collections import Counter, defaultdict
from collections.abc import Callable
from heapq import nsmallest
from itertools import chain, islice, product
from math import log
from pathlib import Path
from random import Random
from statistics import fmean

from follows.discovery import ranking
from socialgraph.portability.edges.edge_lists import EdgeList
from socialgraph.portability.lines import read_lines

TOP, READERS = 10, 20_000
# The weight is tuned on one choice of hidden pairs, and reported on another.
TUNING_SEED, SEED = 2, 7
# On the largest graph, ours must beat plain common follows by this factor.
MARGIN = 1.3

OTHER_WEIGHTS: dict[str, ranking.Weight] = {
    "Adamic-Adar": lambda follows, shared: 1 / log(1 + follows),
    "resource allocation": lambda follows, shared: 1 / follows,
}


class Trial:
    """Every method passes over the reader's follows and followers, as the product does."""

    def __init__(self, file: Path, readers: int, seed: int) -> None:
        random = Random(seed)
        with file.open("rb") as source:
            named = {edge[:2] for edge in EdgeList(read_lines(source), prefix="u")}
        # New numbers and a new order, since a crawl's own would give neighbours away.
        names = sorted(set(chain(*named)))
        number = dict(zip(names, random.sample(range(len(names)), len(names)), strict=True))
        edges = sorted((number[a], number[b]) for a, b in named if a != b)
        random.shuffle(edges)
        pairs = sorted({(min(edge), max(edge)) for edge in edges})
        hidden_pairs = set(random.sample(pairs, len(pairs) // 10))

        self.size = len(edges)
        self.following, self.followers, self.hidden = (
            defaultdict[int, list[int]](list) for _ in range(3)
        )
        for a, b in edges:
            if (min(a, b), max(a, b)) in hidden_pairs:
                self.hidden[a].append(b)
            else:
                self.following[a].append(b)
                self.followers[b].append(a)
        able = sorted(self.hidden.keys() & self.following.keys())
        self.readers = random.sample(able, min(readers, len(able)))
        self.popular = sorted(self.followers, key=lambda id: -len(self.followers[id]))

    def measure(self, method: Callable[[int], list[int]]) -> tuple[float, float]:
        """Recall, averaged over the readers, and the share of them who got any hidden follow."""
        recalls = []
        for reader in self.readers:
            known = {reader, *self.following[reader], *self.followers[reader]}
            top = set(islice((id for id in method(reader) if id not in known), TOP))
            recalls.append(len(top.intersection(self.hidden[reader])) / len(self.hidden[reader]))
        return fmean(recalls), fmean(map(bool, recalls))

    def most_followed(self, reader: int) -> list[int]:
        return self.popular

    def common_follows(self, reader: int) -> list[int]:
        """Over all of the reader's follows, with no budget."""
        counts = Counter(chain(*(self.following[via] for via in self.following[reader])))
        enough = TOP + 1 + len(self.following[reader]) + len(self.followers[reader])
        return nsmallest(enough, counts, key=lambda id: (-counts[id], id))

    def weighted(self, weight: ranking.Weight) -> Callable[[int], list[int]]:
        """The product's own ranking, under its budget."""

        def method(reader: int) -> list[int]:
            latest = self.following[reader][: ranking.MAX_CONNECTORS]
            chosen = ranking.choose_connectors({id: len(self.following[id]) for id in latest})
            lists = {id: set(self.following[id]) for id in chosen}
            return ranking.rank({reader, *self.following[reader]}, lists, weight)

        return method


def run(scale: float, *files: Path) -> bool:
    gains, readers = {}, max(round(READERS * scale), 2)
    print(f"Tuning on {files[0].name}")
    _tune(Trial(files[0], readers // 2, TUNING_SEED))
    for file in files:
        trial = Trial(file, readers, SEED)
        print(f"\n{file.name}: {trial.size:,} follows, {len(trial.readers):,} readers")
        methods = {
            "most followed": trial.most_followed,
            "common follows": trial.common_follows,
            **{name: trial.weighted(weight) for name, weight in OTHER_WEIGHTS.items()},
            "ours": trial.weighted(ranking.closeness),
        }
        results = {name: trial.measure(method) for name, method in methods.items()}
        for name, (recall, hit_rate) in results.items():
            print(f"  {name:20} recall@{TOP} {recall:.4f}  hit rate {hit_rate:.3f}")
        gains[trial.size] = results["ours"][0] / results["common follows"][0]
        print(f"  ours over common follows: {gains[trial.size]:.2f}x")
    return min(gains.values()) >= 1 and gains[max(gains)] >= MARGIN


def _tune(trial: Trial) -> None:
    for lift, damping in product((0, 0.5, 1), (0.5, 1)):
        recall, _ = trial.measure(trial.weighted(_weight(lift, damping)))
        print(f"  (1 + shared)^{lift} / follows^{damping}: {recall:.4f}")


def _weight(lift: float, damping: float) -> ranking.Weight:
    return lambda follows, shared: float((1 + shared) ** lift / follows**damping)
