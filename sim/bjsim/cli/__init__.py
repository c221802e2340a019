"""Options in, text out. What the whole process needs is set here, before any library is imported."""

import gc
import os

gc.set_threshold(100_000)  # imports and compiling make many objects and little garbage
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads would spin on the cores that deal
