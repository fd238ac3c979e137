"""The Celery settings.

A message says only "there is work": what the work is, and whether it was done, is the ledger's
business. A message that is lost or delivered twice therefore costs nothing, and Celery's own ways
of recovering one, which are slow and can loop on a deal that crashes, are all turned off.
"""

from typing import Any
from urllib.parse import quote

from redis.connection import parse_url

from winnable.engines.choice import ENGINES
from winnable.ledger.store import TIMEOUT_SECONDS
from winnable.ledger.versions import queue_name
from winnable.settings import DEFAULT_REDIS_PORT, Settings

TASK_NAME = "winnable.work"


def celery_settings(settings: Settings) -> dict[str, Any]:
    """The configuration of the Celery app."""
    options: dict[str, Any] = parse_url(settings.redis_url.get_secret_value())  # type: ignore[no-untyped-call]
    queues = [queue_name(engine.version) for engine in ENGINES]
    return {
        "broker_url": _plain_url(options, settings.uses_tls),
        "broker_use_ssl": _tls_options(options) if settings.uses_tls else None,
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        # A full Redis answers with errors that Celery takes for the channel's.
        "broker_channel_error_retry": True,
        "broker_transport_options": {
            "ack_emulation": False,
            "socket_timeout": 2 * TIMEOUT_SECONDS,
            "socket_connect_timeout": TIMEOUT_SECONDS,
            "socket_keepalive": True,
            "health_check_interval": 5,
            "priority_steps": [0],
        },
        "accept_content": ["json"],
        "task_serializer": "json",
        "task_queues": {name: {"exchange": name, "routing_key": name} for name in queues},
        "task_default_queue": queues[0],
        "task_acks_late": False,
        "task_ignore_result": True,
        # The upkeep sends another within a second.
        "task_publish_retry": False,
        # A busy worker leaves messages to the idle ones.
        "worker_prefetch_multiplier": 1,
        "worker_disable_prefetch": True,
        "worker_enable_prefetch_count_reduction": False,
        "worker_enable_remote_control": False,
        "worker_cancel_long_running_tasks_on_connection_loss": False,
        "worker_hijack_root_logger": False,
        "worker_redirect_stdouts": False,
        # Where processes are spawned rather than forked, each has to import our code first.
        "worker_proc_alive_timeout": 60,
    }


def _plain_url(options: dict[str, Any], uses_tls: bool) -> str:
    """What the ledger has read from the URL, in the one form that Celery reads alike.

    Celery ignores a password or a database in the query, and splits a URL at a semicolon.
    """
    user, password = (quote(options.get(name, ""), safe="") for name in ("username", "password"))
    login = f"{user}:{password}@" if user or password else ""
    host = f"[{options['host']}]" if ":" in options["host"] else options["host"]
    address = f"{host}:{options.get('port', DEFAULT_REDIS_PORT)}/{options.get('db', 0)}"
    return f"{'rediss' if uses_tls else 'redis'}://{login}{address}"


def _tls_options(options: dict[str, Any]) -> dict[str, Any]:
    """The ledger's TLS options. Left to itself, Celery would accept any certificate."""
    given = {name: value for name, value in options.items() if name.startswith("ssl_")}
    return {"ssl_cert_reqs": "required", **given}
