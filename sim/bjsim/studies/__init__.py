"""The questions that users ask. They compute; `answers` says how the result reads."""
