"""Hand the images that show no numbered board to the reader of picture puzzles."""

from collections.abc import Sequence

from PIL import Image

from audit.puzzle.board import Board, Size
from audit.readings.values import Crop, Sighting
from audit.vision.shot import Shot

GOAL_NEEDED = (
    "this looks like a picture puzzle, which needs a goal image: "
    "add the solved board or the whole picture, named goal.png"
)
OTHER_PICTURE = (
    "this looks like a picture puzzle, but no pieces of the goal image were found in it: "
    "check that the goal shows the same picture, or say where the board is with --crop"
)
UNMATCHED_GOAL = (
    "it has no numbered board, and the picture puzzle in the screenshots shows no pieces of it: "
    "check that it is the same picture, or say where the board is with --crop"
)


def shows_picture_puzzle(shot: Shot) -> bool:
    # Imported late: SciPy takes longer to load than twenty numbered boards take to read.
    from audit.vision.picture.reader import looks_like_picture_puzzle

    return looks_like_picture_puzzle(Image.fromarray(shot.pixels()))


def read_as_pictures(
    shots: Sequence[Shot], goals: Sequence[Shot], size: Size | None, crop: Crop | None
) -> tuple[dict[Shot, Sighting], dict[Shot, Sighting]]:
    """What there is to say of these boardless shots and goal images, as pictures."""
    if not shots:
        return {}, {}
    from audit.vision.picture.reader import read_pictures

    of_shots: dict[Shot, Sighting] = {}
    of_goals: dict[Shot, Sighting] = {}
    for goal in goals:
        left = [shot for shot in shots if _worth(of_shots.get(shot)) < 2]
        if left and (read := read_pictures(left, goal, size, crop)):
            of_goals[goal] = read[1]
            for shot, sighting in zip(left, read[0], strict=True):
                if _worth(sighting) > _worth(of_shots.get(shot)):
                    of_shots[shot] = sighting
    return of_shots, of_goals


def _worth(sighting: Sighting | None) -> int:
    """Nothing, unreadable, misread and sound, in rising order."""
    if sighting is None:
        return -1
    return 2 if isinstance(sighting.result, Board) else int(bool(sighting.result.best))
