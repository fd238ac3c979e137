"""The Celery workers. Private: start them with `winnable worker`."""
