"""How wide a game the hand-fitted engines play."""

# Their cards and floors share the bits of one machine word.
NARROW_COLUMNS = 10
