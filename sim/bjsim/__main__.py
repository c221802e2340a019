"""The `bjsim` program, which `python -m bjsim` starts too."""

import gc
import os

_LARGEST_REUSED = 2**24  # bytes


def main() -> None:
    """Set what the whole process needs, before any library is imported, and run the command line."""
    gc.set_threshold(1_000_000)  # imports and compiling make many objects and little garbage
    # Once glibc has freed a block of some size, it keeps smaller ones for reuse, and need not fault their pages in.
    bytes(_LARGEST_REUSED)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads would spin on the cores that deal
    from bjsim.cli.main import main as command_line

    command_line(prog_name="bjsim")


if __name__ == "__main__":
    main()
