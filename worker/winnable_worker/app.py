"""The Celery app. Its one task runs in the pool's processes."""

import logging
import os
from typing import Any

import billiard
from celery import Celery, current_app, shared_task, signals
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from kombu import Connection

from winnable.ledger.broker import TASK_NAME, celery_settings
from winnable.ledger.versions import queue_name
from winnable.logs import configure_logging
from winnable.settings import Settings, load_settings
from winnable_worker.leaseholder import Leaseholder
from winnable_worker.pulse import Pulse
from winnable_worker.stopping import SigtermWaiter

log = logging.getLogger(__name__)

RECONNECT_SECONDS = 1
POOL_CHECK_SECONDS = 0.25

# These are set in the pool's processes.
_holder: Leaseholder
_waiter: SigtermWaiter


class PromptConsumer(Consumer):  # type: ignore[misc]
    """Recovers from trouble sooner than Celery's own."""

    def register_with_event_loop(self, hub: Any) -> None:
        """Celery can miss the death of a process, and then looks again only after five seconds."""
        super().register_with_event_loop(hub)
        hub.call_repeatedly(POOL_CHECK_SECONDS, self.pool.maintain_pool)

    def ensure_connected(self, conn: Connection) -> Connection:
        """Celery backs off to half a minute between tries."""
        conn.ensure_connection(
            interval_start=RECONNECT_SECONDS,
            interval_max=RECONNECT_SECONDS,
            interval_step=0,
            callback=maybe_shutdown,
        )
        self.first_connection_attempt = False
        return conn


class Sender:
    """Puts messages on the queues, over a connection that is not shared with any other thread."""

    def __init__(self, app: Celery) -> None:
        self._app = app
        self._producer: Any = None
        self._failing = False

    def __call__(self, version: str, messages: int) -> None:
        """Never raises: if a message is lost, some worker's upkeep sends another."""
        try:
            for _ in range(messages):
                self._app.send_task(
                    TASK_NAME,
                    queue=queue_name(version),
                    producer=self._connected(),
                    ignore_result=True,
                )
                self._failing = False
        except Exception as error:
            if not self._failing:
                log.warning("Could not queue a message: %s", error)
            self._producer, self._failing = None, True

    def _connected(self) -> Any:
        if self._producer is None:
            connection = self._app.connection_for_write()
            connection.ensure_connection(max_retries=0)
            self._producer = self._app.amqp.Producer(connection, auto_declare=False)
        return self._producer


def make_app(settings: Settings, largest_budget: int, contact: tuple[int, str]) -> Celery:
    # Celery lets these outrank its configuration. Here they would belong to some other program.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    # Or the pool's messages would pass by our formatter.
    billiard.get_logger().propagate = True
    app = Celery("winnable")
    app.conf.update(celery_settings(settings), worker_consumer=f"{__name__}:PromptConsumer")
    app.conf.update(imports=[__name__], winnable_budget=largest_budget, winnable_contact=contact)
    return app


@shared_task(name=TASK_NAME)  # type: ignore[untyped-decorator]
def work() -> None:
    _waiter.catch_strays()
    _holder.run_one()


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _set_up_logging(**_: object) -> None:
    configure_logging(load_settings())


@signals.worker_process_init.connect  # type: ignore[untyped-decorator]
def _set_up_process(sender: str, **_: object) -> None:
    global _holder, _waiter
    _holder = Leaseholder(
        load_settings(), sender, current_app.conf.winnable_budget, Sender(current_app)
    )
    _waiter = SigtermWaiter(_holder.stop)
    Pulse(current_app.conf.winnable_contact, _holder.nudge).start()
