"""Ground truth by enumeration. Nothing here imports whyso, so a fault in the product cannot hide in its own check."""

import os


def seeds(default: int) -> range:
    """WHYSO_TEST_MODELS sets how many models each property draws, and WHYSO_TEST_FIRST where the seeds start."""
    first = int(os.environ.get("WHYSO_TEST_FIRST", 0))
    return range(first, first + int(os.environ.get("WHYSO_TEST_MODELS", default)))
