"""Runs on this machine's cores, with no Redis. Private: use `winnable.Local`.

`machine` is the front, `job` cuts a job into chunks and counts them, `pool` spreads tasks over the
cores and `lanes` runs them on one.
"""
