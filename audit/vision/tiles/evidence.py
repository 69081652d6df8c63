"""Ask the two OCR engines about crops, and weigh what they say."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from audit.vision.pixels import Array, Pixels
from audit.vision.tiles.alphabets import LETTERS, VALUES, Alphabet
from audit.vision.tiles.crops import DIGIT, MARGIN, TileCrop
from audit.vision.tiles.limits import TILES
from audit.vision.tiles.recognizer import shared_recognizer
from audit.vision.tiles.tesseract import read_pages

Form = Callable[[Pixels, Pixels], Pixels]  # of a crop's cleaned digits and its scene

CAPITAL_HEIGHT = 0.72  # of Pillow's own font, as a share of its size
SLENDER = ("1", "7")  # in some fonts the recognizer takes one for the other, and is sure of it


def _resized(digits: Pixels, across: float, down: float) -> Pixels:
    scaled = cv2.resize(digits, None, fx=across, fy=down, interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(scaled, 3, 3, 3, 3, cv2.BORDER_CONSTANT, value=(255,))


def _softened(digits: Pixels) -> Pixels:
    """Blur a crop, to round off the steps of a pixel font and join the segments of a digit."""
    blurred = cv2.GaussianBlur(digits, (0, 0), TILES.softening)
    return _resized(cv2.normalize(blurred, blurred, 0, 255, cv2.NORM_MINMAX), 1, TILES.smaller)


def _stretched(scene: Pixels) -> Pixels:
    """Widen a crop and raise its contrast, since the recognizer is weakest on narrow, faint digits."""
    wide = cv2.resize(scene, None, fx=TILES.wider, fy=1, interpolation=cv2.INTER_CUBIC)
    return cv2.normalize(wide, wide, 0, 255, cv2.NORM_MINMAX)


def _flanks(symbols: str) -> tuple[str, str]:
    return symbols[2] + symbols[0], symbols[2] + symbols[3]


def _flanked(symbols: str, digits: Pixels, _: Pixels) -> Pixels:
    before, after = (_printed(text, len(digits)) for text in _flanks(symbols))
    return _resized(np.hstack([before, digits[:, MARGIN:-MARGIN], after]), TILES.smaller, TILES.smaller)


@cache
def _printed(text: str, height: int) -> Pixels:
    font = ImageFont.load_default(DIGIT / CAPITAL_HEIGHT)
    page = Image.new("L", (round(font.getlength(text)) + 4, height), 255)
    ImageDraw.Draw(page).text((2, (height + DIGIT) / 2), text, 0, font, anchor="ls")
    return np.asarray(page)


RECOGNIZER_FORMS: dict[str, Form] = {
    "digits": lambda digits, _: digits,
    "scene": lambda _, scene: scene,
    "soft": lambda digits, _: _softened(digits),
    "wide": lambda _, scene: _stretched(scene),
}
FIRST_FORMS, FURTHER_FORMS = ("digits", "scene"), ("soft", "wide")
TESSERACT_FORMS: dict[str, Form] = {
    "plain": lambda digits, _: _resized(digits, TILES.smaller, TILES.smaller),
    "soft": lambda digits, _: _softened(digits),
    "narrow": lambda digits, _: _resized(digits, TILES.narrower, 1),
}
# Tesseract reads an odd or handwritten label twice as often between printed ones as alone. But there it
# reads a smudge as something too, so that form only ever confirms what the recognizer read.
FLANKED = "flanked"


@dataclass(frozen=True, eq=False)
class CropEvidence:
    """What the engines say of one crop, taken as a label of one alphabet."""

    crop: TileCrop
    alphabet: Alphabet

    def chances(self, form: str) -> Array:
        key = self.alphabet, form
        if key not in self.crop.chances:
            recognize_forms([self.crop], [form])
            self.crop.chances[key] = self.alphabet.probabilities(self.crop.recognized[form])
        return self.crop.chances[key]

    def glance(self, form: str = "digits") -> int | None:
        """A quick reading of one form of the crop, which is enough to tell labels from other things."""
        chances = self.chances(form)
        return int(chances.argmax()) if chances.max() >= TILES.possible else None

    @cached_property
    def sure(self) -> int | None:
        if self.crop.digits is None:
            return None
        least = np.minimum(*map(self.chances, FIRST_FORMS))
        return int(least.argmax()) if least.max() >= TILES.sure else None

    @property
    def is_letter(self) -> bool:
        """Whether the recognizer is sure of a letter, and not merely of a digit with a letter's shape."""
        return any(CropEvidence(self.crop, letters).sure for letters in LETTERS)

    @property
    def forms(self) -> Sequence[str]:
        if self.crop.digits is None:
            return ["scene"]
        is_settled = self.sure is not None and self.alphabet.label(self.sure) not in SLENDER
        return FIRST_FORMS if is_settled else FIRST_FORMS + FURTHER_FORMS

    @cached_property
    def readings(self) -> Array:
        return np.array([self.chances(form) for form in self.forms])

    @cached_property
    def probabilities(self) -> Array:
        """The recognizer's probability of each value, over the forms of the crop."""
        # A form in which no label is seen is weaker evidence against the one that the others show.
        weight = (
            1 if self.crop.digits is None else np.maximum(self.readings.sum(axis=1), TILES.abstention).sum()
        )
        return np.asarray(self.readings.sum(axis=0) / weight)

    @cached_property
    def likeliest(self) -> int | None:
        return int(self.probabilities.argmax()) if self.probabilities.max() >= TILES.possible else None

    @property
    def votes(self) -> list[int]:
        """Tesseract's values, one for each form that it was asked about and could read."""
        texts = self.crop.tesseract.get(self.alphabet.symbols, {})
        values = (self.alphabet.value(text) for form, text in texts.copy().items() if form != FLANKED)
        votes = [value for value in values if value is not None]
        # Between digits, an S passes for a 5, which the recognizer gives no more than this.
        is_clear = self.likeliest is not None and self.probabilities[self.likeliest] > TILES.same_shape
        return [*votes, self.likeliest or 0] if is_clear and self._is_confirmed else votes

    @property
    def _is_confirmed(self) -> bool:
        text = self.crop.tesseract.get(self.alphabet.symbols, {}).get(FLANKED)
        return self.likeliest is not None and text == self.alphabet.label(self.likeliest).join(
            _flanks(self.alphabet.symbols)
        )

    @property
    def support(self) -> Array:
        """How strongly the two engines together speak for each value."""
        votes = [vote for vote in self.votes if vote < VALUES]
        return self.probabilities + TILES.tesseract_weight * np.bincount(votes, minlength=VALUES) / max(
            len(votes), 1
        )

    def both_read(self, value: int) -> bool:
        return self.likeliest == value and (value in self.votes or self._is_confirmed)

    @property
    def firm(self) -> int | None:
        """The value that this crop was read as beyond doubt, which nothing may overrule."""
        value = self._uncontested
        if value is None:
            return None
        return value if value in self.votes or (self.sure == value and not self._disputed(value)) else None

    @cached_property
    def _uncontested(self) -> int | None:
        value = self.likeliest
        if value is None or self.probabilities[value] < TILES.likely:
            return None
        return value if np.delete(self.readings, value, axis=1).max() < TILES.contest else None

    def _disputed(self, value: int) -> bool:
        """Whether Tesseract reads one other label of the same length, in most forms."""
        votes, label = self.votes, self.alphabet.label
        return len(votes) > 1 and len(set(votes)) == 1 and len(label(votes[0])) == len(label(value))


def recognize(tiles: Sequence[CropEvidence]) -> None:
    """Have the recognizer read each crop, and look again where it is not sure. Many at once is faster."""
    recognize_forms([tile.crop for tile in tiles if tile.crop.digits is not None], FIRST_FORMS)
    for form in RECOGNIZER_FORMS:
        recognize_forms([tile.crop for tile in tiles if form in tile.forms], [form])


def recognize_forms(crops: Iterable[TileCrop], forms: Sequence[str]) -> None:
    asked = [(crop, form) for crop in dict.fromkeys(crops) for form in forms if form not in crop.recognized]
    if asked:
        pages = [_page(crop, RECOGNIZER_FORMS[form]) for crop, form in asked]
        for (crop, form), steps in zip(asked, shared_recognizer().read(pages), strict=True):
            crop.recognized[form] = steps


def consult_tesseract(tiles: Sequence[CropEvidence]) -> None:
    """Get Tesseract's reading of each crop, and of its other forms where the first does not agree."""
    consult_tesseract_once(tiles)
    _consult([tile for tile in tiles if tile.votes != [tile.likeliest]], list(TESSERACT_FORMS))


def consult_tesseract_once(tiles: Sequence[CropEvidence]) -> None:
    _consult(tiles, [FLANKED])


def _consult(tiles: Sequence[CropEvidence], forms: list[str]) -> None:
    by_whitelist: dict[str, dict[tuple[TileCrop, str], Pixels]] = defaultdict(dict)
    for tile in tiles:
        for form in forms if tile.crop.digits is not None else ():
            if form not in tile.crop.tesseract.get(tile.alphabet.symbols, ()):
                by_whitelist[tile.alphabet.symbols][tile.crop, form] = _page(
                    tile.crop, TESSERACT_FORMS.get(form) or partial(_flanked, tile.alphabet.symbols)
                )
    for whitelist, pages in by_whitelist.items():
        for (crop, form), text in zip(pages, read_pages(list(pages.values()), whitelist), strict=True):
            crop.tesseract.setdefault(whitelist, {})[form] = text


def _page(crop: TileCrop, form: Form) -> Pixels:
    return form(crop.scene if crop.digits is None else crop.digits, crop.scene)
