"""Recordings as files, through the real decoders and the real reader."""

import json
import struct
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from audit.cli import main
from audit.inputs import recordings, video
from audit.inputs.sources import find_sources
from audit.messages import AuditError
from audit.pipeline import Request
from audit.puzzle.board import Size
from audit.puzzle.goals import named_goal
from tests.recordings.filming import HEIGHT, LOOK, WIDTH, Film, dealt, drawn, walk

A, B, C = dealt(3, "3x3", seed=3)
SNAIL = named_goal("snail", Size(3, 3))


@pytest.fixture(scope="module")
def read():
    images = Request().reader()
    return lambda path, **options: Request(**options).read(find_sources([path]), images)


def trials(readings):
    return [(reading.source, reading.result) for reading in readings.in_order()]


def codes(readings):
    return [doubt.reason.code for doubt in readings.doubts.values()]


def test_a_recording_gives_its_goal_its_deals_and_an_account_of_the_rest(tmp_path, read):
    film = Film().show(SNAIL).show(A).each(walk(A, 1)).menu(1).show(B).show(C, cover=(60, 170))
    readings = read(film.save(tmp_path / "録画 1.mp4"), debug=tmp_path / "debug")
    assert len(list(tmp_path.glob("debug/*.png"))) == 2  # the menu, and the covered deal
    first, second, (place, hidden) = trials(readings)
    assert [first, second] == [("録画 1.mp4@1.0s", A), ("録画 1.mp4@4.0s", B)]
    assert (place, hidden.size) == ("録画 1.mp4@5.0s", C.size)
    assert [goal.goal for goal in readings.goals] == [SNAIL]
    [notice] = map(str, readings.notices)
    for part in ("3 deals in 0:06", "1 position of play (at 2.0s)", "1 screen with no board (at 3.0s)"):
        assert part in notice
    details = [reading.detail for reading in readings.in_order()]
    assert len({detail.key for detail in details}) == 3
    frame = cv2.imdecode(np.frombuffer(details[0].frame, np.uint8), cv2.IMREAD_COLOR)
    assert 240 < frame.shape[0] < 320
    assert 0 < np.min(details[0].quads) < np.max(details[0].quads) < frame.shape[0]


@pytest.mark.parametrize("goal_on_load", [True, False])
def test_a_picture_is_read_beside_the_opening_frame_or_a_goal_image(tmp_path, read, goal_on_load):
    picture, goal = replace(LOOK, digit=0, surface="photo", gap=0.02), named_goal("standard", A.size)
    Film(picture).each([goal] * goal_on_load + [A, B], 0.5).save(tmp_path / "a.mp4")
    if not goal_on_load:
        Image.fromarray(drawn(goal, picture)[0]).save(tmp_path / "goal.png")
    readings = read(tmp_path, goal_on_load=goal_on_load)
    assert [board for _, board in trials(readings)] == [A, B]
    assert [stated.goal for stated in readings.goals] == [goal]


@pytest.mark.parametrize("name", ["a.mov", "a.mkv", "a.webm", "a.gif", "a.webp", "a.png"])
def test_each_kind_of_file_is_a_recording_with_true_times(tmp_path, name):
    path = Film().show(A, 0.3).show(B, 0.5).save(tmp_path / name)
    assert [source.kind for source in find_sources([path]).found] == ["recording"]
    recording = (video.Animation if name[2:] in ("gif", "webp", "png") else video.Video)(path)
    shown = list(recording.frames())
    first_pixels = shown[0][0].screenshot.pixels.astype(int)
    changed = [first.time for first, _ in shown if np.abs(first.screenshot.pixels - first_pixels).max() > 120]
    assert (changed[0], recording.seconds) == pytest.approx((0.3, 0.8))
    assert not recording.damage


def test_a_video_that_is_stored_sideways_is_turned(tmp_path):
    path = Film().show(A, 0.2).save(tmp_path / "a.mp4")
    data = bytearray(path.read_bytes())
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 36] = struct.pack(">9i", 0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30)
    path.write_bytes(data)
    first, _ = next(video.Video(path).frames())
    assert first.screenshot.pixels.shape == (WIDTH, HEIGHT, 3)


def test_no_frame_of_a_quick_slide_show_vanishes(tmp_path, read):
    assert trials(read(Film().each([A, B], 0.05).save(tmp_path / "a.gif"))) == [
        ("a.gif:1", A),
        ("a.gif:2", B),
    ]


def test_a_still_gif_is_an_image(tmp_path):
    Image.new("P", (9, 9)).save(tmp_path / "a.gif")
    assert [source.kind for source in find_sources([tmp_path / "a.gif"]).found] == ["image"]


@pytest.mark.parametrize("name", ["a.mkv", "a.gif"])
def test_a_cut_off_recording_keeps_what_could_be_read_and_says_so(tmp_path, read, name):
    film = Film().show(A, 1.2)
    noise = np.random.default_rng(0).integers(0, 255, (HEIGHT, WIDTH, 3), np.uint8)
    film.shots.append((noise, 0.1, None))
    path = film.save(tmp_path / name)
    path.write_bytes(path.read_bytes()[:-20_000])
    readings = read(path)
    assert (trials(readings)[0][1], codes(readings)) == (A, ["recording-cut-off"])


def test_the_decoder_keeps_quiet_about_damage(tmp_path, cli):
    path = Film().show(A).save(tmp_path / "a.mp4")
    path.write_bytes(path.read_bytes()[:3000])
    done = cli("run", path, "--out", tmp_path / "out")
    assert (done.returncode, "moov" in done.stderr) == (3, False)


@pytest.mark.parametrize("keep", [0, 30, 3000])
def test_an_mp4_that_lost_its_index_is_an_unreadable_row(tmp_path, read, keep):
    path = Film().show(A).save(tmp_path / "a.mp4")
    path.write_bytes(path.read_bytes()[:keep])
    assert codes(read(path)) == ["recording-not-opened"]


def test_a_recording_with_no_deal_is_never_an_all_clear(tmp_path, read):
    assert codes(read(Film().show(SNAIL).save(tmp_path / "a.mp4"))) == ["recording-no-deal"]


@pytest.mark.parametrize(
    ("module", "limit", "value", "cause"),
    [
        (recordings, "MAX_RECORDING_BYTES", 100, "over the limit"),
        (video, "MAX_HOURS", 0.0001, "longer than the limit"),
        (video, "MAX_FRAME_PIXELS", 100, "larger than the limit"),
    ],
)
def test_past_a_limit_nothing_is_decoded(tmp_path, read, monkeypatch, module, limit, value, cause):
    monkeypatch.setattr(module, limit, value)
    monkeypatch.delattr(video.Video, "frames")
    with pytest.raises(AuditError, match=rf"a\.mp4: .*{cause}"):
        read(Film().show(A).save(tmp_path / "a.mp4"))


def test_trace_follows_a_recorded_game_through_a_pause_to_a_broken_undo(tmp_path, capsys):
    [moved] = walk(A, 1)
    broken = A.swapped(*[cell for cell in range(9) if A.tiles[cell] and moved.tiles[cell]][:2])
    path = Film().each([A, moved]).menu().each([moved, broken]).save(tmp_path / "game.mp4")
    assert main(["trace", str(path), "--json"]) == 1
    steps = json.loads(capsys.readouterr().out)["steps"]
    assert [step["kind"] for step in steps] == ["move", "same", "parity-break"]
