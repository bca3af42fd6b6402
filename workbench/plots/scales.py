"""When values are better seen, or learnt, as logarithms."""

import numpy as np
from numpy.typing import NDArray

LOG_BEYOND = 100
"""The ratio of the 95th to the 5th percentile past which a scale is logarithmic."""
SHIFTED_SCALES = ("degC", "degF", "°C", "°F", "C", "F")


def suits_log(values: NDArray[np.float64], unit: str) -> bool:
    if not len(values) or unit in SHIFTED_SCALES:  # A ratio of Celsius temperatures means nothing.
        return False
    low, high = np.quantile(values, (0.05, 0.95))
    return bool(low > 0 and high > LOG_BEYOND * low)
