"""A recording that is damaged anywhere never clears a game while one of its deals is missing."""

import random
from fractions import Fraction

import av
import numpy as np
import pytest

from audit.inputs.sources import find_sources
from audit.pipeline import Request
from audit.puzzle.board import Board
from tests.deals import deals
from tests.recordings.filming import Film, drawn

DEALS = [*map(Board.parse, deals(6, side=3))]


@pytest.fixture(scope="module")
def audit():
    request = Request(goals=["standard"])
    images = request.reader()
    return lambda path: request.judge(request.read(find_sources([path]), images))


def seen(result):
    return [reading.result for reading in result.readings.in_order() if isinstance(reading.result, Board)]


def codes(result):
    return [doubt.reason.code for doubt in result.readings.doubts.values()]


def packets(path):
    with av.open(str(path)) as video:
        return [(packet.pos, packet.size) for packet in video.demux() if packet.size]


def damaged(data, places, chance):
    """One bit flipped in a packet, a stretch overwritten from there, or the file cut there."""
    start, size = chance.choice(places)
    at, length = start + chance.randrange(size), chance.choice([30, 600, 3000])
    flipped = data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :]
    over = chance.choice([bytes(length), chance.randbytes(length)])
    return chance.choice([flipped, flipped, (data[:at] + over + data[at + length :])[: len(data)], data[:at]])


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
@pytest.mark.exhaustive
def test_damage_never_leaves_a_deal_missing_from_a_consistent_audit(tmp_path, audit, name):
    path = Film().each(DEALS, 0.5).save(tmp_path / name, g="10")
    data, places = path.read_bytes(), packets(path)
    assert (audit(path).conclusion, seen(audit(path))) == ("consistent", DEALS)
    outcomes = set()
    for seed in range(30):
        path.write_bytes(damaged(data, places, random.Random(seed)))
        result = audit(path)
        assert result.conclusion == "inconclusive" or (result.conclusion, seen(result)) == (
            "consistent",
            DEALS,
        ), seed
        outcomes.add(result.conclusion)
    assert "inconclusive" in outcomes


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_damage_is_a_row_at_its_time_and_reading_goes_on(tmp_path, audit, name):
    path = Film().each(DEALS, 1).save(tmp_path / name, g="10", bf="0", sc_threshold="0")
    data, (start, _) = bytearray(path.read_bytes()), packets(path)[24]
    data[start - 8 : start + 8] = b"\xff" * 16
    path.write_bytes(data)
    result = audit(path)
    assert (codes(result), seen(result)) == (["recording-damaged"], DEALS)
    [source] = [result.readings.sources[at] for at in result.readings.doubts]
    assert 2 <= float(source.partition("@")[2][:-1]) <= 2.4


def test_a_webm_that_lost_a_stretch_says_so(tmp_path, audit):
    path = Film().each(DEALS, 0.5).save(tmp_path / "a.webm", g="5")
    data, places = path.read_bytes(), packets(path)
    path.write_bytes(data[: places[12][0] - 3] + bytes(2000) + data[places[12][0] + 1997 :])
    assert "recording-damaged" in codes(result := audit(path))
    assert seen(result)[-1] == DEALS[-1]


def test_a_frame_that_changes_its_size_is_read_at_that_size(tmp_path, audit):
    with av.open(str(tmp_path / "a.webm"), "w") as video:
        stream = video.add_stream("libvpx", 1)
        for second, board in enumerate(DEALS[:4]):
            pixels = np.pad(drawn(board)[0], ((0, 0), (400 * (second > 1), 0), (0, 0)), mode="edge")
            encoder = av.CodecContext.create("libvpx", "w")
            encoder.height, encoder.width = pixels.shape[:2]
            encoder.pix_fmt, encoder.time_base, encoder.bit_rate = "yuv420p", Fraction(1), 10**6
            for packet in (
                *encoder.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")),
                *encoder.encode(None),
            ):
                packet.stream, packet.time_base = stream, Fraction(1)
                packet.pts = packet.dts = second
                video.mux(packet)
    assert seen(audit(tmp_path / "a.webm")) == DEALS[:4]


def remuxed(path, to, change, **options):
    """A copy with the same packets, as `change` leaves each, and without those for which it gives False."""
    with av.open(str(path)) as source, av.open(str(to), "w", options=options) as copy:
        stream = copy.add_stream_from_template(source.streams.video[0])
        for at, packet in enumerate(one for one in source.demux() if one.size):
            if change(at, packet) is not False:
                packet.stream = stream
                copy.mux(packet)
    return to


@pytest.mark.parametrize(
    ("codec", "options"),
    [
        ("libx264", {"x264-params": "open-gop=1:keyint=12:scenecut=0"}),
        ("libx265", {"x265-params": "keyint=12:scenecut=0:log-level=none"}),
    ],
)
def test_a_clip_that_was_trimmed_without_encoding_it_again_is_whole(tmp_path, audit, codec, options):
    keys = []

    def trimmed(_, packet):
        keys.extend([packet] * packet.is_keyframe)
        packet.pts, packet.dts = (time - int(2 / packet.time_base) for time in (packet.pts, packet.dts))
        return len(keys) > 1

    whole = Film().each(DEALS, 1).save(tmp_path / "a.mp4", codec=codec, **options)
    result = audit(remuxed(whole, tmp_path / "b.mp4", trimmed))
    assert (codes(result), seen(result)) == ([], DEALS[2:])


def test_a_webm_from_a_live_recorder_is_whole(tmp_path, audit):
    whole = Film().each(DEALS, 0.5).save(tmp_path / "a.webm")
    result = audit(remuxed(whole, tmp_path / "b.webm", lambda *_: None, live="1"))
    assert (codes(result), seen(result)[:5]) == ([], DEALS[:5])


def test_a_spoilt_time_hides_no_later_deal(tmp_path, audit):
    def spoilt(at, packet):
        packet.pts += int(30 / packet.time_base) * (at == 14)

    whole = Film().each(DEALS, 1).save(tmp_path / "a.mkv", g="10", bf="0")
    result = audit(remuxed(whole, tmp_path / "b.mkv", spoilt))
    assert (result.conclusion, seen(result)[-4:]) == ("inconclusive", DEALS[2:])


def test_a_long_still_screen_with_sound_hides_no_later_deal(tmp_path, audit):
    with av.open(str(tmp_path / "a.mkv"), "w") as video:
        picture, sound = video.add_stream("libx264", 1), video.add_stream("pcm_s16le", 8000, layout="mono")
        picture.height, picture.width = drawn(DEALS[0])[0].shape[:2]
        for board, second in zip(DEALS[:3], (0, 100, 101), strict=True):
            frame = av.VideoFrame.from_ndarray(drawn(board)[0], "rgb24")
            frame.pts = second
            video.mux(picture.encode(frame))
        video.mux(picture.encode(None))
        for count in range(5100):
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 160), np.int16), "s16", "mono")
            silence.sample_rate, silence.time_base, silence.pts = 8000, Fraction(1, 8000), 160 * count
            video.mux(sound.encode(silence))
    result = audit(tmp_path / "a.mkv")
    assert (codes(result), seen(result)) == ([], DEALS[:3])


def test_av1_is_read(tmp_path, audit):
    assert seen(audit(Film().each(DEALS[:2], 0.5).save(tmp_path / "a.mp4", codec="libsvtav1"))) == DEALS[:2]
