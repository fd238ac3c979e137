"""Tells a job's `notify_url` that the job has ended. Only hosts that an admin lists are called."""

import logging
from contextlib import suppress

import httpx

from winnable.errors import InputError, NotFoundError
from winnable.ledger.records import job_of
from winnable.ledger.store import Store
from winnable.settings import Settings

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 5

# The wait after each try that fails. The first also outlasts a try that is under way.
PAUSES = (30, 120, 600, 3600)


def checked_url(text: str, settings: Settings) -> httpx.URL:
    """The parser that decides here is the one that makes the call."""
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or url.userinfo:
        message = "notify_url must look like https://example.org/path, with no user or password."
        raise InputError(message, "notify_url")
    # It has a port only if that is not the scheme's own.
    host = url.netloc.decode()
    if host not in settings.hosts_to_notify:
        raise InputError(
            f"This server does not call {host}. An admin can add it to WINNABLE_NOTIFY_HOSTS.",
            "notify_url",
        )
    return url


def send_next(store: Store, settings: Settings) -> bool:
    """Makes one call that is due, if there is one. Any API process may."""
    due = store.run("next_notification", pauses=PAUSES)
    if "job" not in due:
        return False
    is_over = due["is_last_try"]
    with suppress(NotFoundError):
        record = store.run("get", id=due["job"])
        try:
            url = checked_url(record["notify_url"], settings)
            _post(url, job_of(record).model_dump_json())
            is_over = True
        except (InputError, httpx.HTTPError) as error:
            # The URL may hold a secret, and httpx's messages repeat it.
            cause = str(error) if isinstance(error, InputError) else type(error).__name__
            log.warning("A job's notify_url failed: %s", cause, extra={"job": due["job"]})
    if is_over:
        store.run("end_notification", id=due["job"], due=due["due"])
    return True


def _post(url: httpx.URL, body: str) -> None:
    """It follows no redirect, which could lead to any host, and reads no answer."""
    headers = {"Content-Type": "application/json"}
    with httpx.stream("POST", url, content=body, headers=headers, timeout=TIMEOUT_SECONDS) as reply:
        reply.raise_for_status()
