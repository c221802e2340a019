"""Measurements of speed, memory and accuracy. Each module runs with `python -m`."""
