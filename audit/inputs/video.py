"""Decode a video with PyAV, or an animated image with Pillow, into timed frames and the places of damage."""

from __future__ import annotations

import math
import threading
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import cast

import av
import cv2
import numpy as np
from PIL import Image

from audit.deals.frames import BOARD_SIDE, PAGE_SIDE, Frame, Pixels, Screenshot, cut, shrink
from audit.messages import AuditError, Message
from audit.prefetch import prefetched
from audit.readings.values import Crop

MAX_HOURS = 4
MAX_FRAME_PIXELS = 16_000_000  # above a 5K screen
PIXELS_AHEAD = MAX_FRAME_PIXELS  # that are decoded before they are wanted
TICK = 0.05  # seconds; only the frames on show at these times are converted and compared
LONGEST_LAST_FRAME = 60.0  # seconds; a stated length that ends later than this is not believed
BROWSERS_DELAY = 0.1  # seconds for which browsers show a frame that asks for 10 ms or less
_FORMATS = ("mov", "matroska", "avi")  # so that FFmpeg is never handed a playlist that names other files
_MOST_STEP_BACK = 0.2  # seconds by which a frame may be out of order
_LOG_LOCK = threading.Lock()

Shown = tuple[Frame, Frame]  # one frame, at the times when it appears and when it is replaced


@dataclass
class Damage:
    """The time from an error up to the next key frame, in which pictures may be lost or garbled."""

    start: float
    end: float = math.inf


class _VideoScreenshot(Screenshot):
    """A frame that is turned upright and converted only on demand, since few frames are ever read."""

    def __init__(self, frame: av.VideoFrame) -> None:
        super().__init__(b"")
        self._frame, self._turns = frame, round(frame.rotation / 90) % 4

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return (self._frame.height, self._frame.width)[:: -1 if self._turns % 2 else 1]

    @cached_property
    def pixels(self) -> Pixels:
        return np.ascontiguousarray(np.rot90(self._frame.to_ndarray(format="rgb24"), self._turns), np.uint8)

    def _shrink(self, box: Crop | None) -> Pixels:
        """Shrink the decoder's own planes, which avoids converting the whole frame."""
        if self._frame.format.name not in ("yuv420p", "yuvj420p"):
            return super()._shrink(box)
        luma, *chroma = (np.rot90(_bytes_of(plane), self._turns) for plane in self._frame.planes)
        if not (small := shrink(cut(luma, box), BOARD_SIDE if box else PAGE_SIDE)).size:
            return super()._shrink(box)
        half = (box[0] // 2, box[1] // 2, box[2] // 2 + 1, box[3] // 2 + 1) if box else None
        colours = [cv2.resize(cut(plane, half), small.shape[::-1]) for plane in chroma]
        return np.asarray(cv2.cvtColor(cv2.merge([small, *colours]), cv2.COLOR_YUV2RGB))


def _bytes_of(plane: av.video.plane.VideoPlane) -> Pixels:
    return np.asarray(memoryview(cast(bytes, plane))).reshape(-1, plane.line_size)[:, : plane.width]


class Video:
    """A video file. Each frame keeps its own time: at a phone's variable rate, one may be a whole deal."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.damage: list[Damage] = []
        self.seconds, self._pixels = 0.0, 1
        self._gaps: deque[float] = deque()  # the times at which the file's own structure is broken
        # FFmpeg reports skipped data only in its log, which can't be captured while decoding threads run.
        with _LOG_LOCK, av.logging.Capture() as errors, suppress(av.FFmpegError):
            av.logging.set_skip_repeated(False)
            av.logging.set_level(av.logging.ERROR)
            try:
                self._check_packets(errors)
            finally:
                av.logging.set_level(None)

    def frames(self) -> Iterator[Shown]:
        """Each frame that is on show at a tick. Decoding goes on while the caller reads a board."""
        with closing(self._shown()) as shown:
            yield from prefetched(shown, min(PIXELS_AHEAD // self._pixels, round(1 / TICK)))

    def _open(self, **options: str) -> av.container.InputContainer:
        # An absolute path can't be taken for one of FFmpeg's protocols.
        options["format_whitelist"] = ",".join(_FORMATS)
        return av.open(str(self._path.resolve()), options=options, metadata_errors="ignore")

    def _check_packets(self, errors: list[tuple[int, str, str]]) -> None:
        """Check the limits, and find the gaps in the file, without decoding it."""
        with self._open(probesize="32") as file:  # or an error would be logged long before its packet comes
            self.seconds, first, time = (file.duration or 0) / av.time_base, None, 0.0
            self._pixels = max(
                [1, *(one.width * one.height for one in file.streams.video[:1] if one.codec_context)]
            )
            _check_size(self._pixels)
            try:
                for packet in file.demux():
                    # A decoder may complain about a clip that was trimmed, so only the file's reader counts.
                    if packet.is_corrupt or any(name.split(",")[0] in _FORMATS for _, name, _ in errors):
                        self._gaps.append(time)
                    errors.clear()
                    if packet.pts is not None and packet.stream.type == "video":
                        first = packet.pts if first is None else first
                        time = max(time, float((packet.pts - max(first, 0)) * packet.time_base))
                        _check_length(time)
            except av.FFmpegError:
                self._gaps.append(time)

    def _shown(self) -> Generator[Shown, None, None]:
        frame, start = None, 0.0
        for following, time in self._decoded():
            _check_length(time)
            _check_size(following.width * following.height)
            if frame and math.ceil(start / TICK) != math.ceil(time / TICK):
                yield Frame(screenshot := _VideoScreenshot(frame), start), Frame(screenshot, time)
            frame, start = following, time
        is_cut_off = any(damage.end == math.inf for damage in self.damage)
        if is_cut_off or not start < self.seconds < start + LONGEST_LAST_FRAME:
            self.seconds = start
        if frame:
            yield Frame(screenshot := _VideoScreenshot(frame), start), Frame(screenshot, self.seconds)

    def _decoded(self) -> Iterator[tuple[av.VideoFrame, float]]:
        time = 0.0
        with suppress(av.FFmpegError), self._open() as file:  # such an error is among the gaps
            first = (file.start_time or 0) / av.time_base
            for frame in _frames_in(file) if any(one.codec_context for one in file.streams.video[:1]) else ():
                own = round(frame.time - first, 4) if frame and frame.pts is not None else time
                if own < time - _MOST_STEP_BACK:  # an earlier timestamp was corrupt, so count on from it
                    self._damaged(time)
                    first -= time - own
                time = max(time, own)
                while self._gaps and self._gaps[0] < time:
                    self._damaged(self._gaps.popleft())
                if frame is None or frame.is_corrupt:
                    self._damaged(time)
                elif frame.key_frame and self.damage and time > self.damage[-1].start:
                    self.damage[-1].end = min(self.damage[-1].end, time)
                if frame:
                    yield frame, time
        if self._gaps:
            self._damaged(time)

    def _damaged(self, time: float) -> None:
        if not self.damage or self.damage[-1].end <= time:
            self.damage.append(Damage(time))


def _frames_in(file: av.container.InputContainer) -> Iterator[av.VideoFrame | None]:
    """The frames of its first video, with None for a packet that can't be decoded."""
    stream = file.streams.video[0]
    stream.thread_type = "AUTO"
    for packet in file.demux(stream):
        try:
            yield from packet.decode()
        except av.FFmpegError:
            yield None


class Animation:
    """A GIF, WebP or PNG with several frames."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.damage: list[Damage] = []
        self.seconds = 0.0  # known once every frame has been decoded

    def frames(self) -> Iterator[Shown]:
        start = 0.0
        for pixels, seconds in self._decoded():
            shown = Screenshot(pixels)
            self.seconds = start + (seconds if seconds > 0.01 else BROWSERS_DELAY)
            _check_length(self.seconds)
            yield Frame(shown, start), Frame(shown, self.seconds)
            start = self.seconds

    def _decoded(self) -> Iterator[tuple[Pixels, float]]:
        try:
            with Image.open(self._path, formats=["GIF", "WEBP", "PNG"]) as image:
                _check_size(image.width * image.height)
                while True:
                    page = Image.new("RGBA", image.size, "white")
                    page.alpha_composite(image.convert("RGBA"))
                    yield np.asarray(page.convert("RGB")), image.info.get("duration", 0) / 1000
                    image.seek(image.tell() + 1)
        except EOFError:
            return
        except AuditError:
            raise
        except Exception:  # each of Pillow's decoders fails in its own way
            self.damage = [Damage(self.seconds)]


def _check_length(seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise AuditError(
            Message(
                "recording-too-long",
                "the recording is longer than the limit of {hours} hours: split it into parts",
                hours=MAX_HOURS,
            )
        )


def _check_size(pixels: int) -> None:
    if pixels > MAX_FRAME_PIXELS:
        raise AuditError(
            Message(
                "recording-frames-too-large",
                "the recording's frames are larger than the limit of {most} megapixels: scale it down",
                most=MAX_FRAME_PIXELS // 10**6,
            )
        )
