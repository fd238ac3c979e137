"""The game: cards, rules, variants, numbered deals, deal files and the referee.

Private: the public names are those that the `winnable` package itself exports.
"""
