"""The release number, which every saved result records."""

VERSION = "1.0.0"
