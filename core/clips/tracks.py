"""A clip's picture and its sound, each from packets of any codec to those of H.264 or AAC."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import av
from av.container import OutputContainer
from av.filter import Graph
from PIL import Image

from core.clips.limits import MAX_PIXELS, STORED_FRAME_RATE, Fault, stored_size
from core.converters import Faulty

H264 = {"preset": "veryfast", "crf": "23", "maxrate": "2500k", "bufsize": "5M", "threads": "1"}
# By the quarter turns, anticlockwise, that a phone notes beside its frames.
UPRIGHT = [[], ["transpose=cclock"], ["hflip", "vflip"], ["transpose=clock"]]
USUAL_COLOURS = "out_color_matrix=bt709:out_range=tv"
# The transfer functions of HDR, PQ and HLG, whose colours would else look washed out.
HDR, FROM_HDR = (16, 18), ":out_primaries=bt709:out_transfer=bt709:intent=perceptual"
BT_709 = 1
# A clip often fades in from black.
POSTER_SECOND = 0.5
SAMPLE_RATE, AUDIO_BIT_RATE = 48_000, 128_000
WAVEFORM = "showwavespic=s=800x200:colors=0x5fd3c4:scale=sqrt:filter=peak"
BACKGROUND = "#173532"


class Filters:
    """A chain of FFmpeg's filters, for frames like the first."""

    def __init__(self, first: av.VideoFrame | av.AudioFrame, *steps: str) -> None:
        self._graph = graph = Graph()
        like: dict[str, Any] = {"format": first.format, "time_base": first.time_base}
        if isinstance(first, av.VideoFrame):
            source = graph.add_buffer(width=first.width, height=first.height, **like)
            sink = graph.add("buffersink")
        else:
            source = graph.add_abuffer(sample_rate=first.sample_rate, layout=first.layout, **like)
            sink = graph.add("buffersink" if WAVEFORM in steps else "abuffersink")
        nodes = [graph.add(*step.split("=", 1)) for step in steps]
        graph.link_nodes(source, *nodes, sink).configure()

    def apply(self, frame: av.VideoFrame | av.AudioFrame | None) -> Iterator[Any]:
        """`None` says that there are no more."""
        self._graph.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield self._graph.pull()


class Track:
    _output: Any

    def __init__(self, start: float, longest: int) -> None:
        self.seconds = 0.0
        self._start, self._longest = start, longest
        self._filters: Filters | None = None

    def convert(self, packet: av.Packet[Any]) -> list[av.Packet[Any]]:
        packets: list[av.Packet[Any]] = []
        frame: Any
        # As a player does, it goes on past a damaged packet.
        with suppress(av.InvalidDataError):
            for frame in packet.decode():
                if frame.pts is not None:
                    frame.time_base = packet.stream.time_base
                    frame.pts -= round(self._start / frame.time_base)
                    self._filters = self._filters or self._begin(frame)
                    packets += self._encode(self._filters.apply(frame))
        return packets

    def finish(self) -> list[av.Packet[Any]]:
        if self._filters is None:
            return []
        return [*self._encode(self._filters.apply(None)), *self._output.encode(None)]

    def _encode(self, frames: Iterator[Any]) -> Iterator[av.Packet[Any]]:
        for frame in frames:
            self.seconds = self._note(frame)
            if self.seconds > self._longest + 1:  # Whatever its header said.
                raise Faulty(Fault.TOO_LONG)
            yield from self._output.encode(frame)

    def _begin(self, first: Any) -> Filters:
        raise NotImplementedError

    def _note(self, frame: Any) -> float:
        """Keep what the poster needs of a frame, and give the time at which it ends."""
        raise NotImplementedError


class Video(Track):
    def __init__(
        self, source: av.VideoStream, target: OutputContainer, start: float, longest: int
    ) -> None:
        super().__init__(start, longest)
        source.codec_context.options = {"threads": "1", "max_pixels": str(2 * MAX_PIXELS)}
        rate = source.guessed_rate or source.average_rate or 30
        self._rate = Fraction(min(max(rate, 1), STORED_FRAME_RATE)).limit_denominator(1_001)
        self._stretch = float(source.sample_aspect_ratio or 1)
        self._output = target.add_stream("libx264", self._rate, H264)
        self._poster: av.VideoFrame | None = None

    def poster(self) -> Image.Image:
        assert self._poster
        image: Image.Image = self._poster.to_image()  # type: ignore[no-untyped-call]  # It has no types.
        return image

    def _begin(self, first: av.VideoFrame) -> Filters:
        width, height = stored_size(first.width * self._stretch, first.height)
        turns = round(first.rotation / 90) % 4
        codec = self._output.codec_context
        codec.width, codec.height = (height, width) if turns % 2 else (width, height)
        codec.colorspace = codec.color_primaries = codec.color_trc = BT_709
        colours = USUAL_COLOURS + (FROM_HDR if first.color_trc in HDR else "")
        scaled = [f"scale={width}:{height}:{colours}", "format=yuv420p", "setsar=1"]
        # Its side data has the turn, which a player would then make a second time.
        upright = [*UPRIGHT[turns], "sidedata=delete"]
        return Filters(first, *scaled, f"fps={self._rate}", *upright)

    def _note(self, frame: av.VideoFrame) -> float:
        frame.pict_type = av.video.frame.PictureType.NONE  # The encoder chooses.
        if self._poster is None or frame.time <= POSTER_SECOND:
            self._poster = frame
        return float(frame.time + 1 / self._rate)


class Audio(Track):
    def __init__(
        self, source: av.AudioStream, target: OutputContainer, start: float, longest: int
    ) -> None:
        super().__init__(start, longest)
        self._output = target.add_stream("aac", SAMPLE_RATE, layout="stereo")
        self._output.bit_rate = AUDIO_BIT_RATE
        self._waveform: Filters | None = None

    def poster(self) -> Image.Image:
        """Its waveform."""
        assert self._waveform
        poster = Image.new("RGB", (800, 200), BACKGROUND)
        for frame in self._waveform.apply(None):
            drawn = frame.to_image()
            poster.paste(drawn, mask=drawn.convert("L").point(lambda level: 255 * bool(level)))
        return poster

    def _begin(self, first: av.AudioFrame) -> Filters:
        # It fills gaps with silence, so that the sound keeps step with the picture.
        even = f"aresample={SAMPLE_RATE}:async=1:first_pts=0"
        return Filters(first, even, "aformat=sample_fmts=fltp:channel_layouts=stereo")

    def _note(self, frame: av.AudioFrame) -> float:
        few = ["aresample=2000", "aformat=channel_layouts=mono"]  # It holds all of its samples.
        self._waveform = self._waveform or Filters(frame, *few, WAVEFORM)
        list(self._waveform.apply(frame))
        return (frame.time or 0) + frame.samples / SAMPLE_RATE
