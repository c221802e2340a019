"""The questions that users ask. They compute, and neither format nor plot."""
