"""The release, apart from the code so that anything may import it."""

VERSION = "1.5.0"
