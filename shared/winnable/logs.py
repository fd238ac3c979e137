"""Structured logs on standard error: JSON lines, or plain text for a terminal.

Pass fields as `extra={"job": …, "chunk": …}`. Every line is cleared of secrets on its way out,
whichever library wrote it.
"""

import json
import logging
import re
import sys
from datetime import UTC, datetime
from urllib.parse import parse_qs, unquote, urlsplit

from winnable.settings import Settings

HIDDEN = "***"
URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*:[^/\s]*(?=@)")
BUILT_IN_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime", "data"}

# At info level these write a line or two for every task, or a URL that may hold a secret.
CHATTY_LOGGERS = ("celery", "kombu", "multiprocessing", "httpx", "httpcore")


class LogFormatter(logging.Formatter):
    """Writes a record and its extra fields on one line, without the secrets in `settings`."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        automatic = "text" if sys.stderr.isatty() else "json"
        self._output = automatic if settings.log_format == "auto" else settings.log_format
        self._secrets = _secrets_of(settings)

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, message = record.levelname.lower(), self._hide(record.getMessage())
        fields = {
            name: value if isinstance(value, int | float | None) else self._hide(str(value))
            for name, value in vars(record).items()
            if name not in BUILT_IN_FIELDS
        }
        if record.exc_info:
            fields["exception"] = self._hide(self.formatException(record.exc_info))
        if self._output == "json":
            head = {"time": time, "level": level, "logger": record.name, "pid": record.process}
            return json.dumps({**head, "message": message, **fields})
        exception = f"\n{fields.pop('exception')}" if record.exc_info else ""
        pairs = "".join(f" {name}={json.dumps(value)}" for name, value in fields.items())
        return f"{time} {level:7} {_printable(message)}{pairs}{exception}"

    def _hide(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        return URL_CREDENTIALS.sub(HIDDEN, text)


def configure_logging(settings: Settings) -> None:
    """Sends all of this process's logging, and its warnings, through `LogFormatter`."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(LogFormatter(settings))
    logging.basicConfig(level=settings.log_level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in CHATTY_LOGGERS:
        logging.getLogger(name).setLevel(max(logging.WARNING, logging.getLogger().level))


def _secrets_of(settings: Settings) -> list[str]:
    """Longest first, in case one holds another."""
    url = urlsplit(settings.redis_url.get_secret_value())
    secrets = {url.password or "", unquote(url.password or "")}
    for name, values in parse_qs(url.query).items():
        if "password" in name:
            secrets.update(values)
    if settings.api_token:
        secrets.add(settings.api_token.get_secret_value())
    return sorted(secrets - {""}, key=len, reverse=True)


def _printable(text: str) -> str:
    """Keeps a line break or an escape sequence in a message from acting on the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
