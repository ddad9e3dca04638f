"""The program that `processing` runs for each clip, within limits of memory and time.

Standard input is the file, and the first argument the seconds of processor time that it may take.
Given two paths as well, it writes the clip and its poster there. Standard output is JSON. It ends
with a `Fault`, or by SIGPROF when it has worked for too long.
"""

import errno
import json
import os
import resource
import signal
import sys
from typing import IO, Any

import av
from av.container import InputContainer
from av.stream import Disposition

from core.clips import limits
from core.clips.limits import Fault
from core.clips.tracks import Audio, Video
from core.converters import Faulty

# Formats of still images, in the same container as MP4.
STILL_BRANDS = ("avif", "heic", "heix", "mif1")
# A file that ends before this share of the length that it states was cut short.
LEAST_SHARE = 0.9


def main(file: IO[bytes], paths: list[str]) -> dict[str, object]:
    try:
        only = {"format_whitelist": ",".join(limits.FORMATS), "protocol_whitelist": "none"}
        source = av.open(file, "r", container_options=only, metadata_errors="ignore")
    except av.FFmpegError:
        # A phone writes an MP4's index last, so one that is cut short does not open.
        file.seek(4)
        raise Faulty(Fault.DAMAGED if file.read(4) == b"ftyp" else Fault.UNKNOWN_FORMAT) from None
    with source:
        video, audio = _streams(source)
        kind = "gifv" if source.format.name == "gif" else "video" if video else "audio"
        longest = limits.MAX_VIDEO_SECONDS if video else limits.MAX_AUDIO_SECONDS
        if (stated := (source.duration or 0) / av.time_base) > longest:
            raise Faulty(Fault.TOO_LONG)
        if video and video.width * video.height > limits.MAX_PIXELS:
            raise Faulty(Fault.TOO_MANY_PIXELS)
        if not paths:
            return {"kind": kind}
        seconds = _convert(source, video, audio, longest, *paths)
        # The length of the other formats is often a guess.
        if "mov" in source.format.name and seconds + 1 < stated * LEAST_SHARE:
            raise Faulty(Fault.DAMAGED)
        return {"kind": kind, "seconds": round(seconds, 3)}


def _streams(source: InputContainer) -> tuple[av.VideoStream | None, av.AudioStream | None]:
    """The first of each kind that can be decoded. A song's cover is no video."""
    moving = [s for s in source.streams.video if not s.disposition & Disposition.attached_pic]
    video = next((each for each in moving if each.codec_context), None)
    audio = next((each for each in source.streams.audio if each.codec_context), None)
    is_still = source.metadata.get("major_brand") in STILL_BRANDS
    if is_still or not (video if moving else audio):
        raise Faulty(Fault.UNKNOWN_FORMAT)
    return video, audio


def _convert(
    source: InputContainer,
    video: av.VideoStream | None,
    audio: av.AudioStream | None,
    longest: int,
    clip_path: str,
    poster_path: str,
) -> float:
    """Gives its length. Only the frames are taken over, so no metadata is."""
    os.nice(19)
    start = (source.start_time or 0) / av.time_base
    options = {"movflags": "+faststart", "fflags": "+bitexact"}
    with av.open(clip_path, "w", "mp4", container_options=options) as target:
        tracks: dict[int, Video | Audio] = {}
        if video:
            tracks[video.index] = Video(video, target, start, longest)
        if audio:
            tracks[audio.index] = Audio(audio, target, start, longest)
        first = next(iter(tracks.values()))
        # No packet can be written until the first frame has told the video's size.
        waiting: list[av.Packet[Any]] = []
        for packet in source.demux([each for each in (video, audio) if each]):
            waiting += tracks[packet.stream.index].convert(packet)
            if first.seconds:
                target.mux(waiting)
                waiting.clear()
        waiting += [packet for track in tracks.values() for packet in track.finish()]
        if not first.seconds:
            raise Faulty(Fault.DAMAGED)
        target.mux(waiting)
    first.poster().save(poster_path, "JPEG", quality=95)
    return max(track.seconds for track in tracks.values())


def _keep_within(cpu_seconds: float) -> None:
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    if sys.platform == "linux":  # macOS does not count mapped memory against this limit.
        resource.setrlimit(resource.RLIMIT_DATA, (limits.MEGABYTES << 20,) * 2)


if __name__ == "__main__":
    _keep_within(float(sys.argv[1]))
    try:
        print(json.dumps(main(sys.stdin.buffer, sys.argv[2:])))
    except Faulty as faulty:
        sys.exit(faulty.fault)
    except MemoryError:
        sys.exit(Fault.TOO_COSTLY)
    except Exception as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):  # No fault of the file's.
            raise
        sys.exit(Fault.DAMAGED)
