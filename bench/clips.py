"""One reader's home, alone and while a worker converts a phone's video."""

import io
import time
from fractions import Fraction
from itertools import cycle
from random import Random

import av
from PIL import Image as Pillow

from bench.support import site
from bench.support.load import Request, Round, drive
from feeds.media.services import upload
from feeds.models import Image
from socialgraph.operations.seeding.synthetic import add_posts
from socialgraph.portability.edges.loader import NamedEdge, load_edges

SECONDS, CLIP_SECONDS, SIZE, RATE = 10, 30, (1_920, 1_080), 30
AUTHORS, CLIPS = 200, 4
TARGET_P99_MS = 250


def run(scale: float) -> bool:
    load_edges(NamedEdge("reader", f"author{n}") for n in range(AUTHORS))
    add_posts(5_000, Random(1))
    (reader_id, token), video = site.token_of("reader"), _video()
    waiting = Image.objects.filter(width=0)
    with site.web_server() as port, site.workers():

        def read(connections: int) -> Round:
            home = cycle([[Request("GET", "timelines/home", token)]])
            return drive(port, home, SECONDS * scale, connections)

        rounds = {f"alone, {n} at once": read(n) for n in (1, 8)}
        started = time.monotonic()
        upload(owner_id=reader_id, file=io.BytesIO(video))
        while waiting.filter(fault=None).exists():
            time.sleep(0.1)
        print(f"{CLIP_SECONDS} s of 1080p, {len(video) >> 20} MB:", end=" ")
        print(f"converted in {time.monotonic() - started:.1f} s")
        for _ in range(CLIPS):
            upload(owner_id=reader_id, file=io.BytesIO(video))
        rounds |= {f"during a conversion, {n} at once": read(n) for n in (1, 8)}
        was_converting = waiting.exists() and not waiting.exclude(fault=None).exists()
    for name, each in rounds.items():
        print(f"home, {name}: p50 {each.p50:.1f} ms, p99 {each.p99:.1f} ms,", end=" ")
        print(f"{each.errors} errors in {len(each.ms):,}")
    return was_converting and all(r.p99 < TARGET_P99_MS and not r.errors for r in rounds.values())


def _video() -> bytes:
    """H.264 that pans over blotches, so that every frame differs."""
    blotches = Pillow.frombytes("RGB", (160, 45), Random(1).randbytes(3 * 160 * 45))
    scene, file = blotches.resize((2 * SIZE[0], SIZE[1])), io.BytesIO()
    with av.open(file, "w", "mov") as target:
        stream = target.add_stream("libx264", RATE, {"preset": "ultrafast"})
        stream.width, stream.height = SIZE
        for number in range(CLIP_SECONDS * RATE):
            view = scene.crop((2 * number, 0, 2 * number + SIZE[0], SIZE[1]))
            frame = av.VideoFrame.from_image(view)  # type: ignore[no-untyped-call]  # It has no types.
            frame.pts, frame.time_base = number, Fraction(1, RATE)
            target.mux(stream.encode(frame))
        target.mux(stream.encode(None))
    return file.getvalue()
