"""Scores the reader."""

import os

# As in the product's child processes, which do the reading.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
