"""The command line: options in, API calls, text out."""
