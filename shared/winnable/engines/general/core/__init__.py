"""All that an audited loss rests on: positions, moves, five lemmas, the table and the search loop.

docs/internals/general-engine.md has the argument.
"""
