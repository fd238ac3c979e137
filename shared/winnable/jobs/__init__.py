"""Jobs: their models, the ledger in Redis and the Celery settings. Private.

`models`, `plans` and `errors` import neither Redis nor Celery, so that a local run can use them.
"""
