"""A study: several rule sets, players or budgets on the same deals, with a job for each. Private.

`plans` turns a request into jobs, and `assembly` turns what is kept into the `Study` that users
see. The ledger and a local run differ only in where they keep it.
"""
