"""What is kept on disk: result folders, checkpoints and the cache."""
