"""Work through a large array a few rows at a time, so that temporary copies stay small."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_ENTRIES = 2**20


def blocks(array: NDArray[Any], width: int) -> list[NDArray[Any]]:
    """Split an array into views of consecutive rows, each row needing ``width`` entries of work."""
    count = min(1 + len(array) * width // _ENTRIES, max(len(array), 1))
    return np.array_split(array, count)
