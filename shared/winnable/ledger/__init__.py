"""The ledger in Redis, its Lua, and the Celery settings. Private."""
