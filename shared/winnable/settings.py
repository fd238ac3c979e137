"""The service's settings, each read from a `WINNABLE_…` environment variable."""

from typing import Any, Literal
from urllib.parse import parse_qs, urlsplit

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from winnable.errors import InputError

PREFIX = "WINNABLE_"
DEFAULT_REDIS_PORT = 6379

# Besides ssl_…, these options of a URL either hold for Celery too, or only tune the ledger's
# connections. Any other could send the two to different places, or change what a reply means.
REDIS_URL_OPTIONS = (
    *("db", "username", "password", "client_name", "health_check_interval", "protocol"),
    *("socket_connect_timeout", "socket_keepalive", "socket_timeout"),
)


class Settings(BaseSettings):
    """Use `load_settings` to get these with errors that are fit to show."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, hide_input_in_errors=True, frozen=True
    )

    # A secret, because it may hold a password.
    redis_url: SecretStr = SecretStr(f"redis://127.0.0.1:{DEFAULT_REDIS_PORT}/0")

    api_token: SecretStr | None = None
    public_read: bool = False
    api_allowed_hosts: str = ""
    api_processes: int = Field(default=2, ge=1, le=256)

    # Those that a job's notify_url may name, with commas between.
    notify_hosts: str = ""

    max_open_jobs: int = Field(default=1000, ge=1)
    max_open_solves: int = Field(default=1000, ge=1)

    # An open solve is stopped when nobody has asked about it for this long.
    solve_wait_seconds: float = Field(default=30, ge=1, le=3600)

    # 100,000 decks take 47 MB in the wordiest format, quagnes's.
    max_body_bytes: int = Field(default=64 * 2**20, ge=1024)

    # That of the largest job, with tries. An upload waits in the temporary folder to be checked.
    max_result_bytes: int = Field(default=2 * 10**10 + 2**27, ge=1024)

    # How long a silent worker keeps its chunk, and so how soon work resumes when a machine dies.
    lease_seconds: float = Field(default=15, ge=1, le=3600)

    # Long enough to make the ledger's cost vanish, short enough that a new job soon gets its turn.
    chunk_seconds: float = Field(default=2, ge=0.001, le=600)

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["auto", "json", "text"] = "auto"

    @field_validator("log_level", "log_format", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value

    @field_validator("redis_url")
    @classmethod
    def _check_url(cls, url: SecretStr) -> SecretStr:
        if not _is_redis_url(url.get_secret_value()):
            raise ValueError(
                "it should look like redis://:password@host:6379/0, or rediss://… for TLS,"
                " with any of / ? # in the password percent-encoded"
            )
        _check_options(url.get_secret_value())
        return url

    @property
    def hosts_to_notify(self) -> list[str]:
        return self.notify_hosts.lower().replace(",", " ").split()

    @property
    def uses_tls(self) -> bool:
        return urlsplit(self.redis_url.get_secret_value()).scheme == "rediss"

    @property
    def redis_address(self) -> str:
        """Host and port without the password, for messages."""
        parts = urlsplit(self.redis_url.get_secret_value())
        address = parts.netloc.rpartition("@")[2]
        return address if parts.port else f"{address}:{DEFAULT_REDIS_PORT}"


def load_settings(**overrides: Any) -> Settings:
    """The settings in the environment. Raises InputError, which never repeats a value."""
    try:
        return Settings(**overrides)
    except ValidationError as error:
        problem = error.errors()[0]
        variable = PREFIX + str(problem["loc"][0]).upper()
        reason = problem["msg"].removeprefix("Value error, ")
        raise InputError(f"{variable} is not valid: {reason}.", variable) from None


def _is_redis_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return False
    database = parts.path.removeprefix("/") or "0"
    has_address = bool(parts.hostname) and port != 0 and not parts.fragment
    return url.startswith(("redis://", "rediss://")) and has_address and database.isdecimal()


def _check_options(url: str) -> None:
    """An unknown option is not named: it may be part of a password with an `&` in it."""
    parts = urlsplit(url)
    options = parse_qs(parts.query, keep_blank_values=True)
    if any(name not in REDIS_URL_OPTIONS and not name.startswith("ssl_") for name in options):
        raise ValueError(
            f"after the ? it takes only {', '.join(REDIS_URL_OPTIONS)} and ssl_…,"
            " with any & or + in a password percent-encoded"
        )
    before = {"db": parts.path.strip("/"), "username": parts.username, "password": parts.password}
    for name, values in options.items():
        if len({*values, before.get(name) or values[0]}) > 1:
            raise ValueError(f"it gives two different values for {name}")
    if not options.get("db", ["0"])[0].isdecimal():
        raise ValueError("db must be a number, such as 0")
