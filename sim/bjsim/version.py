"""The release number, which every saved result records."""

VERSION = "1.1.0"
