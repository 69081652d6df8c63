"""Decode a video with OpenCV, or an animated image with Pillow, into timed frames."""

import math
import os
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from audit.deals.frames import BgrScreenshot, Frame, Pixels, Screenshot
from audit.inputs.containers import is_cut_off, starts_as_video
from audit.messages import AuditError, Message

MAX_HOURS = 4
MAX_FRAME_PIXELS = 16_000_000  # above a 5K screen
PIXELS_AHEAD = 2 * MAX_FRAME_PIXELS  # that are decoded before they are wanted
TICK = 0.05  # seconds; only the frames on show at these times are converted and compared
LONGEST_LAST_FRAME = 60.0  # seconds; a stated length that ends later than this is not believed
BROWSERS_DELAY = 0.1  # seconds for which browsers show a frame that asks for 10 ms or less

Shown = tuple[Frame, Frame]  # one frame as it appears, and as it goes


class Video:
    """Phones record at a variable rate, so one frame may be a whole deal, and only its own time is right."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.cut_off = is_cut_off(path)
        packets = self._open(raw=True)
        try:
            width, height = packets.get(cv2.CAP_PROP_FRAME_WIDTH), packets.get(cv2.CAP_PROP_FRAME_HEIGHT)
            _check_size(width, height)
            self._frames_ahead = min(int(PIXELS_AHEAD / max(width * height, 1)), round(1 / TICK))
            times = []
            while packets.grab():
                times.append(_seconds(packets))
                _check_length(times[-1])
            rate = packets.get(cv2.CAP_PROP_FPS)
            stated = packets.get(cv2.CAP_PROP_FRAME_COUNT) / rate if rate > 0 else 0
        finally:
            packets.release()
        last = max(times, default=0.0)
        self.seconds = stated if last < stated < last + LONGEST_LAST_FRAME and not self.cut_off else last
        self._ends = dict(pairwise([*sorted(set(times)), self.seconds]))

    def frames(self) -> Iterator[Shown]:
        """Each frame that is on show at a tick. Decoding goes on while the caller reads a board."""
        decoded = self._decoded()
        with closing(decoded), ThreadPoolExecutor(1) as decoder:
            ahead = deque(decoder.submit(next, decoded, None) for _ in range(self._frames_ahead))
            while shown := ahead.popleft().result():
                ahead.append(decoder.submit(next, decoded, None))
                yield shown

    def _decoded(self) -> Generator[Shown, None, None]:
        video, start = self._open(raw=False), 0.0
        try:
            while video.grab():
                start = max(start, _seconds(video))
                end = self._ends.get(start)
                if (
                    end is not None
                    and end < self.seconds
                    and math.ceil(start / TICK) == math.ceil(end / TICK)
                ):
                    continue
                decoded, pixels = video.retrieve()
                if decoded:
                    shown = BgrScreenshot(np.asarray(pixels))
                    yield Frame(shown, start), Frame(shown, end or start)
        finally:
            video.release()
        # The decoder gave up well before the last packet.
        self.cut_off |= start < max(self._ends, default=0) - 1

    def _open(self, raw: bool) -> cv2.VideoCapture:
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # or it prints about every damaged packet
        level = cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        # An absolute path can't be taken for one of FFmpeg's protocols.
        video = cv2.VideoCapture(
            str(self._path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1] if raw else []
        )
        cv2.utils.logging.setLogLevel(level)
        video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        return video


class Animation:
    """A GIF, WebP or PNG with several frames."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.cut_off = False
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
                _check_size(image.width, image.height)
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
            self.cut_off = True


def open_recording(path: Path) -> Video | Animation:
    """The content decides, so that FFmpeg is never handed a playlist that names other files."""
    with path.open("rb") as file:
        return Video(path) if starts_as_video(file.read(12)) else Animation(path)


def _seconds(video: cv2.VideoCapture) -> float:
    return round(video.get(cv2.CAP_PROP_POS_MSEC) / 1000, 4)


def _check_length(seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise AuditError(
            Message(
                "recording-too-long",
                "the recording is longer than the limit of {hours} hours: split it into parts",
                hours=MAX_HOURS,
            )
        )


def _check_size(width: float, height: float) -> None:
    if width * height > MAX_FRAME_PIXELS:
        raise AuditError(
            Message(
                "recording-frames-too-large",
                "the recording's frames are larger than the limit of {most} megapixels: scale it down",
                most=MAX_FRAME_PIXELS // 10**6,
            )
        )
