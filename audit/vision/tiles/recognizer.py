"""Read numbers with RapidOCR's recognizer, run directly so that every number gets a probability."""

import importlib.util
import os
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from audit.errors import AuditError
from audit.vision.pixels import Array, Pixels

NUMBERS = 100  # a reading holds the probability of each of 0 to 99, then that of no text
NO_TEXT = NUMBERS
HEIGHT = 48  # pixels, fixed by the model
WIDTH_STEP = 8  # pixels that the model turns into one output
BATCH = 8  # crops a run; more are no faster, and each output is 75 kB a step
# With no word around it, a digit is easily taken for the letter of the same shape.
SAME_SHAPE = {
    "0": "Oo〇○口",
    "1": "lI|丨",
    "2": "Zz己",
    "4": "Чч",
    "5": "Ss",
    "6": "bG",
    "8": "B日曰",
    "9": "gq",
}
SAME_SHAPE_WEIGHT = 0.6  # under 1, so that a grid of letters is never read with confidence
# Specks, underlines (as on 6 and 9) and tile edges come out as these.
MARKS = " .,·'`\"_-:。，、’‘“”()[]（）"


class Recognizer:
    """Safe to share between threads. Each run uses one core."""

    def __init__(self) -> None:
        # onnxruntime reports to its makers unless this is set before it loads; its own switch comes too late.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            _model_path().read_bytes(), options, providers=["CPUExecutionProvider"]
        )
        self._input = self._session.get_inputs()[0].name
        listed = self._session.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._columns, self._folding = _digit_folding(["", *listed, " "])

    def read(self, crops: Sequence[Pixels]) -> Array:
        """A row of probabilities for each crop. What a row lacks of 1 went to other text."""
        readings = np.zeros((len(crops), NUMBERS + 1), np.float32)
        inputs = [_model_input(crop) for crop in crops]
        # Padding to a common width would make a reading depend on the other crops.
        by_width = defaultdict(list)
        for index, pixels in enumerate(inputs):
            by_width[pixels.shape[2]].append(index)
        for indices in by_width.values():
            for start in range(0, len(indices), BATCH):
                batch = indices[start : start + BATCH]
                steps = self._session.run(None, {self._input: np.stack([inputs[i] for i in batch])})[0]
                readings[batch] = number_probabilities(steps[..., self._columns] @ self._folding)
        return readings


_loading = threading.Lock()
_loaded: list[Recognizer] = []


def shared_recognizer() -> Recognizer:
    """The process's one recognizer, loaded by whichever thread asks first."""
    with _loading:
        if not _loaded:
            _loaded.append(Recognizer())
    return _loaded[0]


def number_probabilities(steps: Array) -> Array:
    """Sum every path that spells each number (CTC). `steps` is crops x steps x (ten digits, then gap)."""
    crops = len(steps)
    nothing = np.ones((crops, 1))
    in_first, after_first = np.zeros((2, crops, 10))
    in_second, after_second = np.zeros((2, crops, 10, 10))
    for step in steps.transpose(1, 0, 2):
        digit, gap = step[:, :10], step[:, 10:]
        # A repeated digit is a new one only after a gap.
        starts_second = after_first[:, :, None] + in_first[:, :, None] * (1 - np.eye(10))
        after_second = (after_second + in_second) * gap[:, :, None]
        in_second = (in_second + starts_second) * digit[:, None, :]
        after_first = (after_first + in_first) * gap
        in_first = (in_first + nothing) * digit
        nothing = nothing * gap
    numbers = (in_second + after_second).reshape(crops, NUMBERS)
    numbers[:, :10] += in_first + after_first  # "07" and "7" are one number
    return np.hstack([numbers, nothing])


def _model_path() -> Path:
    # Importing rapidocr takes most of a second, and its wrapper may download models.
    package = importlib.util.find_spec("rapidocr")
    models = (
        sorted(Path(package.origin).parent.glob("models/*_rec_*.onnx")) if package and package.origin else []
    )
    if not models:
        raise AuditError(
            "RapidOCR's model is missing. Install it with: pip install --force-reinstall rapidocr"
        )
    return models[-1]


def _digit_folding(alphabet: list[str]) -> tuple[list[int], Array]:
    """The model's outputs that matter, and the matrix that sums them into ten digits and a gap."""
    meanings = dict.fromkeys(["", *MARKS], (10, 1.0))
    for digit, letters in SAME_SHAPE.items():
        meanings |= dict.fromkeys(letters, (int(digit), SAME_SHAPE_WEIGHT))
    for character in alphabet:
        # Full-width and circled digits too.
        if len(character) == 1 and (value := unicodedata.digit(character, -1)) >= 0:
            meanings[character] = (value, 1.0)
    columns = [column for column, character in enumerate(alphabet) if character in meanings]
    folding = np.zeros((len(columns), 11), np.float32)
    for row, column in enumerate(columns):
        meaning, weight = meanings[alphabet[column]]
        folding[row, meaning] = weight
    return columns, folding


def _model_input(crop: Pixels) -> Array:
    width = WIDTH_STEP * max(4, round(crop.shape[1] * HEIGHT / crop.shape[0] / WIDTH_STEP))
    scaled = cv2.resize(crop, (width, HEIGHT))
    planes = np.stack([scaled] * 3) if scaled.ndim == 2 else scaled.transpose(2, 0, 1)[::-1]
    return planes.astype(np.float32) / 127.5 - 1
