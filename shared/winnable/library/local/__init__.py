"""Runs on this machine's cores, with no Redis. Private: use `winnable.Local`.

`machine` is the front. `job` cuts a job into chunks, `counting` adds them up, `spool` holds their
bytes and `autosave` writes them to a result file. `pool` spreads tasks over the cores, and
`processes` runs them on one.
"""
