"""Run RapidOCR's recognizer directly, so that every label gets a probability."""

import hashlib
import importlib.util
import os
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from audit.messages import AuditError, Message
from audit.vision.libraries import needing_image_libraries
from audit.vision.pixels import Array, Pixels
from audit.vision.tiles.alphabets import CHARACTERS

MODEL = "PP-OCRv6_rec_small.onnx"  # in RapidOCR's wheel. Every threshold was measured on this one.
MODEL_SHA256 = "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884"
HEIGHT = 48  # pixels, fixed by the model
WIDTH_STEP = 8  # pixels that the model turns into one output
BATCH = 8  # crops a run; more are no faster, and each output is 75 kB a step


class Recognizer:
    """The recognition model. It is safe to share between threads, and each run uses one core."""

    def __init__(self) -> None:
        # onnxruntime reports to its makers unless this is set before it loads; its own switch comes too late.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        with needing_image_libraries():
            import onnxruntime

            model = _pinned_model()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name
        listed = self._session.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._characters = ["", *listed, " "]
        known = {character: column for column, character in enumerate(CHARACTERS)}
        self._outputs = [output for output, character in enumerate(self._characters) if character in known]
        self._columns = [known[self._characters[output]] for output in self._outputs]

    def read(self, crops: Sequence[Pixels]) -> list[Array]:
        """For each crop, the probability of each of CHARACTERS at each step from left to right."""
        readings = {}
        for index, steps in self._run(crops):
            readings[index] = np.zeros((len(steps), len(CHARACTERS)), np.float32)
            readings[index][:, self._columns] = steps[:, self._outputs]
        return [readings[index] for index in range(len(crops))]

    def read_text(self, crops: Sequence[Pixels]) -> list[str]:
        """The likeliest text of each crop of one line."""
        paths = {index: groupby(steps.argmax(axis=1).tolist()) for index, steps in self._run(crops)}
        return ["".join(self._characters[output] for output, _ in paths[i]) for i in range(len(crops))]

    def _run(self, crops: Sequence[Pixels]) -> Iterator[tuple[int, Array]]:
        inputs = [_model_input(crop) for crop in crops]
        # Padding to a common width would make a reading depend on the other crops.
        by_width = defaultdict(list)
        for index, pixels in enumerate(inputs):
            by_width[pixels.shape[2]].append(index)
        for indices in by_width.values():
            for start in range(0, len(indices), BATCH):
                batch = indices[start : start + BATCH]
                steps = self._session.run(None, {self._input: np.stack([inputs[i] for i in batch])})[0]
                yield from zip(batch, steps, strict=True)


_loading = threading.Lock()
_loaded: list[Recognizer] = []


def shared_recognizer() -> Recognizer:
    """The process's one recognizer, loaded by whichever thread asks first."""
    with _loading:
        if not _loaded:
            _loaded.append(Recognizer())
    return _loaded[0]


def _pinned_model() -> bytes:
    # Importing rapidocr takes most of a second, and its wrapper may download other models.
    package = importlib.util.find_spec("rapidocr")
    if package is None or package.origin is None:
        raise ModuleNotFoundError(name="rapidocr")
    path = Path(package.origin).parent / "models" / MODEL
    model = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(model).hexdigest() != MODEL_SHA256:
        raise AuditError(
            Message(
                "ocr-model-wrong",
                "RapidOCR's model {path} is missing, or is not the one that slide-audit was tested with. "
                "Install it with: pip install --force-reinstall rapidocr==3.10.0",
                path=path,
            )
        )
    return model


def _model_input(crop: Pixels) -> Array:
    width = WIDTH_STEP * max(4, round(crop.shape[1] * HEIGHT / crop.shape[0] / WIDTH_STEP))
    scaled = cv2.resize(crop, (width, HEIGHT))
    planes = np.stack([scaled] * 3) if scaled.ndim == 2 else scaled.transpose(2, 0, 1)[::-1]
    return planes.astype(np.float32) / 127.5 - 1
