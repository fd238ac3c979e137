"""The release, apart from the code so that anything may import it."""

VERSION = "2.0.0"
