"""Names for the arrays that the image reader passes around."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's stubs do not keep an array's element type, so these name a role and not a dtype.
Pixels = NDArray[Any]  # an image: rows, columns and perhaps RGB
Array = NDArray[Any]  # anything else: boxes, points, matrices, probabilities
