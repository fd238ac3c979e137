"""Versions, apart from the code that they name so that anything may import them."""

VERSION = "1.1.0"

# Changes whenever the search does: a deal's node count, and so whether it fits a budget, may differ
# between solver versions. The signature test ties this to the search.
SOLVER_VERSION = "2"
