"""The release number, which every saved result records."""

VERSION = "2.0.0"
