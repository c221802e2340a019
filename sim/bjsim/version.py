"""The release number, which every saved result records."""

VERSION = "1.2.0"
