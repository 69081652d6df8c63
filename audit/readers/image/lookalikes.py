"""Tell which faces look alike, so that each look is read once."""

from collections.abc import Iterable

import numpy as np

from audit.readers.image.faces import PRINT_SHAPE, Face
from audit.readers.image.pixels import Array

# The greatest difference at any point of two fingerprints, of 255. Different numbers in one
# font, even 3 and 8 at eight pixels high, differ somewhere by well over this.
ALIKE = 45
# Bounds the work for each face, in a batch of many apps or of photos.
MOST_LOOKS = 2000


def difference(first: Face, second: Face) -> int:
    if first.fingerprint is None or second.fingerprint is None:
        return 255
    return int(np.abs(first.fingerprint.astype(np.int16) - second.fingerprint).max())


def representatives(faces: Iterable[Face]) -> dict[Face, Face]:
    """For each face with ink, the first face that looks just like it."""
    leaders: list[Face] = []
    prints: Array = np.zeros((MOST_LOOKS, PRINT_SHAPE[0] * PRINT_SHAPE[1]), np.int16)
    exact: dict[bytes, Face] = {}
    chosen = {}
    for face in faces:
        if face.fingerprint is None:
            key = face.scene.tobytes() + bytes(face.scene.shape)
            chosen[face] = exact.setdefault(key, face)
            continue
        key = face.fingerprint.tobytes()
        if key not in exact:
            differences = np.abs(prints[: len(leaders)] - face.fingerprint).max(axis=1)
            if leaders and differences.min() < ALIKE:
                exact[key] = leaders[int(differences.argmin())]
            else:
                exact[key] = face
                if len(leaders) < MOST_LOOKS:
                    prints[len(leaders)] = face.fingerprint
                    leaders.append(face)
        chosen[face] = exact[key]
    return chosen
