"""The Celery app. Its one task runs in the pool's processes."""

import logging
import os
import signal
from typing import Any

from celery import Celery, current_app, shared_task, signals
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from kombu import Connection

from winnable.jobs.broker import TASK_NAME, celery_settings
from winnable.logs import configure_logging
from winnable.settings import Settings, load_settings
from winnable.solver import warm_up
from winnable_worker.runner import Runner

log = logging.getLogger(__name__)

RECONNECT_SECONDS = 1

# The runner of this process, if it is one of the pool's.
_runner: Runner | None = None


class PromptConsumer(Consumer):  # type: ignore[misc]
    """Reconnects every second. Celery backs off to 30, which alone would use up our allowance."""

    def ensure_connected(self, conn: Connection) -> Connection:
        conn.ensure_connection(
            interval_start=RECONNECT_SECONDS,
            interval_max=RECONNECT_SECONDS,
            interval_step=0,
            callback=maybe_shutdown,
        )
        self.first_connection_attempt = False
        return conn


class Sender:
    """Puts messages on the queue, over a connection that is not shared with any other thread."""

    def __init__(self, app: Celery) -> None:
        self._app = app
        self._producer: Any = None
        self._failing = False

    def __call__(self, messages: int) -> None:
        """Never raises: if a message is lost, some worker's upkeep sends another."""
        try:
            for _ in range(messages):
                self._app.send_task(TASK_NAME, producer=self._connected(), ignore_result=True)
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


def make_app(settings: Settings) -> Celery:
    # Celery lets these outrank its configuration. Here they would belong to some other program.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    app = Celery("winnable")
    app.conf.update(celery_settings(settings), worker_consumer=f"{__name__}:PromptConsumer")
    app.conf.imports = [__name__]
    return app


@shared_task(name=TASK_NAME)  # type: ignore[untyped-decorator]
def work() -> None:
    assert _runner is not None
    if _runner.stopping:
        # If only this process was told to stop, the pool replaces it.
        os._exit(0)
    _runner.run_one()


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _set_up_logging(**_: object) -> None:
    configure_logging(load_settings())


@signals.worker_process_init.connect  # type: ignore[untyped-decorator]
def _set_up_process(sender: str, **_: object) -> None:
    global _runner
    runner = _runner = Runner(load_settings(), sender, Sender(current_app))

    def stop(*_: object) -> None:
        runner.stopping = True

    # Celery's own handler would exit at once, and lose the chunk's finished deals.
    signal.signal(signal.SIGTERM, stop)
    warm_up()
