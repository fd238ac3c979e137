"""Limits on what can be asked of the solver."""

# This keeps a solver process under 600 MB.
DEFAULT_MAX_NODES = 12_000_000

# The positions that the blind expert looks at in a deal.
DEFAULT_EXPERT_NODES = 400_000

# The tries that a deal won are stored in a byte.
MAX_TRIES = 255
DEFAULT_TRIES = 100

# A deal that spends all of this needs about 9 GB.
MAX_NODES = 400_000_000

# Redis holds a byte for each finished deal, so a job of this size ends at about 10 GB.
MAX_DEALS = 10**10

MAX_OWN_DECKS = 100_000

MAX_MANIFEST_BYTES = 2**20
