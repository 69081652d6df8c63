"""Ask the two readers about faces, and weigh what they say."""

from collections.abc import Callable, Iterable, Sequence

import cv2
import numpy as np

from audit.vision.pixels import Array, Pixels
from audit.vision.tiles.crops import Face
from audit.vision.tiles.recognizer import NO_TEXT, NUMBERS, shared_recognizer
from audit.vision.tiles.tesseract import read_numbers

Form = Callable[[Face], Pixels | None]

POSSIBLE = 0.3  # a probability that is enough to say where a board lies, but not what a tile is
LIKELY = 0.5  # a mean probability that no other number can also reach
SURE = 0.9  # a probability that, in both first forms of a face, makes a second look needless
CONTEST = 0.55  # a probability with which one form alone keeps another number from being firm
SLENDER = (1, 7)  # in some fonts the recognizer takes one for the other, and is sure of it
ABSTENTION = 0.75  # the least weight of a form, of 1
TESSERACT_WEIGHT = 0.4  # under LIKELY: Tesseract alone can cast doubt, but cannot read a tile


def _resized(digits: Pixels | None, across: float, down: float) -> Pixels | None:
    if digits is None:
        return None
    scaled = cv2.resize(digits, None, fx=across, fy=down, interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(scaled, 3, 3, 3, 3, cv2.BORDER_CONSTANT, value=(255,))


def _softened(digits: Pixels | None) -> Pixels | None:
    """Rounds off the steps of a pixel font, and joins segments."""
    if digits is None:
        return None
    blurred = cv2.GaussianBlur(digits, (0, 0), 1.6)
    return _resized(cv2.normalize(blurred, blurred, 0, 255, cv2.NORM_MINMAX), 1, 0.8)


def _stretched(scene: Pixels) -> Pixels:
    """Wider, and from black to white: narrow and faint digits are what the recognizer has seen least of."""
    wide = cv2.resize(scene, None, fx=1.35, fy=1, interpolation=cv2.INTER_CUBIC)
    return cv2.normalize(wide, wide, 0, 255, cv2.NORM_MINMAX)


RECOGNIZER_FORMS: dict[str, Form] = {
    "digits": lambda face: face.digits,
    "scene": lambda face: face.scene,
    "soft": lambda face: _softened(face.digits),
    "wide": lambda face: None if face.digits is None else _stretched(face.scene),
}
FIRST_FORMS, FURTHER_FORMS = ("digits", "scene"), ("soft", "wide")
TESSERACT_FORMS: dict[str, Form] = {
    "plain": lambda face: _resized(face.digits, 0.8, 0.8),
    "soft": lambda face: _softened(face.digits),
    "narrow": lambda face: _resized(face.digits, 0.75, 1),
}


def recognize(faces: Iterable[Face]) -> None:
    """Have the recognizer read each face, and look again where it is not sure. Many at once is faster."""
    faces = [face for face in faces if face.probabilities is None]
    _recognize(faces, FIRST_FORMS)
    _recognize([face for face in faces if _sure_number(face) in (None, *SLENDER)], FURTHER_FORMS)


def _sure_number(face: Face) -> int | None:
    if face.digits is None:
        return None
    least = np.minimum(*(face.recognized[form][:NO_TEXT] for form in FIRST_FORMS))
    number = int(least.argmax())
    return number if least[number] >= SURE else None


def _recognize(faces: Iterable[Face], forms: Sequence[str]) -> None:
    asked = [(face, form) for face in dict.fromkeys(faces) for form in forms if form not in face.recognized]
    crops = [(face, form, crop) for face, form in asked if (crop := RECOGNIZER_FORMS[form](face)) is not None]
    readings = shared_recognizer().read([crop for _, _, crop in crops]) if crops else ()
    for (face, form, _), reading in zip(crops, readings, strict=True):
        face.recognized[form] = reading


def glanced(faces: Sequence[Face]) -> list[int | None]:
    """The number on each face with ink, from one form only: enough to tell numbers from other things."""
    _recognize(faces, ["digits"])
    readings = [face.recognized["digits"][:NO_TEXT] for face in faces]
    return [int(reading.argmax()) if reading.max() >= POSSIBLE else None for reading in readings]


def consult_tesseract(faces: Iterable[Face]) -> None:
    """Get Tesseract's reading of each face, and of its other forms where the first does not agree."""
    faces = list(dict.fromkeys(faces))
    consult_tesseract_once(faces)
    first, *others = TESSERACT_FORMS
    _consult([face for face in faces if face.tesseract.get(first) != likeliest(face)], others)


def consult_tesseract_once(faces: Iterable[Face]) -> None:
    _consult(list(faces), list(TESSERACT_FORMS)[:1])


def _consult(faces: list[Face], forms: list[str]) -> None:
    asked = [(face, form) for face in faces for form in forms if form not in face.tesseract]
    pages = [(face, form, page) for face, form in asked if (page := TESSERACT_FORMS[form](face)) is not None]
    for (face, form, _), number in zip(pages, read_numbers([page for _, _, page in pages]), strict=True):
        face.tesseract[form] = number


def probabilities(face: Face) -> Array:
    """The recognizer's probability of each number, over the forms of the face."""
    if face.probabilities is None:
        readings = _readings(face)
        # A form in which no number is seen is weaker evidence against the number that the others show.
        weight = np.maximum(readings.sum(axis=1), ABSTENTION).sum() if face.digits is not None else 1
        face.probabilities = readings.sum(axis=0) / weight
    return face.probabilities


def _readings(face: Face) -> Array:
    recognize([face])
    return np.array([face.recognized[form][:NO_TEXT] for form in RECOGNIZER_FORMS if form in face.recognized])


def likeliest(face: Face, at_least: float = POSSIBLE) -> int | None:
    """The number that the recognizer reads, if any."""
    chances = probabilities(face)
    number = int(chances.argmax())
    return number if chances[number] >= at_least else None


def support(face: Face) -> Array:
    """How strongly the two readers together speak for each number."""
    votes = [number for number in face.tesseract.values() if number is not None and number < NUMBERS]
    return probabilities(face) + TESSERACT_WEIGHT * np.bincount(votes, minlength=NUMBERS) / max(len(votes), 1)


def both_read(face: Face, number: int) -> bool:
    return number in face.tesseract.values() and likeliest(face) == number


def _disputed(face: Face, number: int) -> bool:
    """Whether Tesseract reads one other number of as many digits, in most forms."""
    votes = [vote for vote in face.tesseract.values() if vote is not None]
    return len(votes) > 1 and len(set(votes)) == 1 and votes[0] != number and (votes[0] > 9) == (number > 9)


def firm_number(face: Face) -> int | None:
    """The number that this face was read as beyond doubt, which nothing may overrule."""
    number = likeliest(face, LIKELY)
    if number is None:
        return None
    if np.delete(_readings(face), number, axis=1).max() >= CONTEST:
        return None
    sure = _sure_number(face) == number and not _disputed(face, number)
    return number if sure or both_read(face, number) else None
