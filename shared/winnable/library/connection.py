"""HTTP to a winnable server: addresses, the token, retries, and errors fit to show. Private."""

import contextlib
import os
import time
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

import httpx
from pydantic import ValidationError

from winnable.errors import (
    BusyError,
    ConflictError,
    InputError,
    NotFoundError,
    UnavailableError,
    WinnableError,
)
from winnable.jobs.models import Request
from winnable.jobs.owners import ForbiddenError
from winnable.library.inputs import Model
from winnable.version import VERSION

DEFAULT_SERVER = "http://127.0.0.1:8000"
SERVER_VARIABLE = "WINNABLE_SERVER"
TOKEN_VARIABLE = "WINNABLE_API_TOKEN"

# Comparing or checksumming 10^10 deals takes minutes, and one solution can take as long.
PATIENT = httpx.Timeout(3600, connect=5)
PROMPT = httpx.Timeout(10, connect=5)

# Polling starts fast, for small jobs, and slows to this.
POLL_SECONDS = 0.5

# A download outlasts a restart of the API or of Redis.
RESUME_SECONDS = 120

ATTEMPTS = 3
RETRY_SECONDS = 0.5
LOOPBACK = ("127.0.0.1", "localhost", "::1")
BAD_INPUT = (400, 413, 422)
ERRORS: dict[int, type[WinnableError]] = {
    403: ForbiddenError,
    404: NotFoundError,
    409: ConflictError,
    429: BusyError,
}
GATEWAY_ERRORS = (502, 503, 504)


class Connection:
    """Requests to the routes under /api/v1. Every failure is raised as a WinnableError."""

    def __init__(self, url: str | None, token: str | None) -> None:
        address = _parse_address(url or os.environ.get(SERVER_VARIABLE) or DEFAULT_SERVER)
        self.url = str(address.copy_with(userinfo=b"")).rstrip("/")
        self._http = httpx.Client(
            base_url=f"{str(address).rstrip('/')}/api/v1",
            headers={"User-Agent": f"winnable/{VERSION}", **_authorization(token)},
            timeout=PATIENT,
            # A proxy named in the environment could not reach this machine's loopback.
            trust_env=address.host not in LOOPBACK,
        )

    def close(self) -> None:
        self._http.close()

    def ask(self, model: type[Model], method: str, path: str, **options: Any) -> Model:
        """The answer to a request, as a `model`."""
        response = self.send(method, path, **options)
        try:
            return model.model_validate_json(response.content)
        except ValidationError:
            raise WinnableError(
                f"Cannot read the answer from {self.url}. Is it a winnable server, of a release "
                f"that {VERSION} can talk to?"
            ) from None

    def send(
        self, method: str, path: str, *, repeat: bool = False, **options: Any
    ) -> httpx.Response:
        """Make a request. With `repeat`, it is safe to make again if its answer gets lost."""
        with self._reporting():
            for _ in range(ATTEMPTS - 1 if repeat else 0):
                with contextlib.suppress(httpx.ReadError, httpx.RemoteProtocolError):
                    return self._checked(self._http.request(method, path, **options))
                time.sleep(RETRY_SECONDS)
            return self._checked(self._http.request(method, path, **options))

    def stream(
        self, path: str, params: Mapping[str, Any] | None = None, body: Request | None = None
    ) -> Iterator[str]:
        """A download in pieces of whole lines. With a `body`, it is the answer to a POST."""
        rest = b""
        for piece in self.download(path, params, body):
            lines, newline, rest = (rest + piece).rpartition(b"\n")
            yield (lines + newline).decode(errors="replace")
        yield rest.decode(errors="replace")

    def download(
        self, path: str, params: Mapping[str, Any] | None = None, body: Request | None = None
    ) -> Iterator[bytes]:
        """A download in pieces. One that is cut short raises at its end."""
        method, json = ("GET", None) if body is None else ("POST", body_of(body))
        with (
            self._reporting(),
            self._http.stream(method, path, params=params, json=json) as response,
        ):
            try:
                yield from self._checked(response).iter_bytes()
            except httpx.HTTPError:
                if cause := self._cause_of_break(response):
                    raise UnavailableError(f"The download broke off. {cause}") from None
                raise

    def download_file(self, path: str) -> Iterator[bytes]:
        """A download that goes on where it broke off, if the server still has the same bytes."""
        size, tag, progressed = 0, "", time.monotonic()
        for pause in pauses():
            # A proxy that compressed the file would count other bytes.
            headers = {"Accept-Encoding": "identity"}
            headers |= {"Range": f"bytes={size}-", "If-Range": tag} if size else {}
            try:
                with self._reporting(), self._http.stream("GET", path, headers=headers) as response:
                    tag = self._checked(response).headers.get("ETag", "")
                    if size and response.status_code != httpx.codes.PARTIAL_CONTENT:
                        raise ConflictError(
                            "The download broke off, and the job has changed since. Ask again."
                        )
                    for piece in response.iter_bytes():
                        size, progressed = size + len(piece), time.monotonic()
                        yield piece
                return
            except (UnavailableError, BusyError):
                if not (size and tag) or time.monotonic() - progressed > RESUME_SECONDS:
                    raise
            time.sleep(pause)

    def _cause_of_break(self, download: httpx.Response) -> str | None:
        """The status was sent long before, so the server keeps the cause for those who ask."""
        with contextlib.suppress(httpx.HTTPError, ValueError, LookupError, TypeError):
            path = f"/downloads/{download.headers['Download-Id']}"
            answer = self._http.get(path, timeout=PROMPT)
            if answer.status_code != httpx.codes.NOT_FOUND:
                return str(answer.json()["error" if answer.is_success else "detail"])
        return None

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise UnavailableError(
                f"Cannot reach a winnable server at {self.url}: {error}. "
                "Start one with `winnable up`, or check the address."
            ) from None
        except httpx.HTTPError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise UnavailableError(f"The answer from {self.url} broke off: {cause}.") from None

    def _checked(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        response.read()
        raise self._error_of(response)

    def _error_of(self, response: httpx.Response) -> WinnableError:
        status = response.status_code
        try:
            problem = response.json()
            detail, field = str(problem["detail"]), problem.get("field")
        except (ValueError, LookupError, TypeError):
            error = UnavailableError if status in GATEWAY_ERRORS else WinnableError
            moved = f", pointing to {response.headers['location']}" if response.next_request else ""
            return error(
                f"{self.url} answered {status} {response.reason_phrase}{moved}. "
                "Is that the address of a running winnable server?"
            )
        if status == httpx.codes.UNAUTHORIZED:
            fault = (
                "refused the token" if "Authorization" in self._http.headers else "needs a token"
            )
            return WinnableError(f"{self.url} {fault}. Set {TOKEN_VARIABLE} to one that it knows.")
        if status in BAD_INPUT:
            return InputError(detail, field)
        if status in GATEWAY_ERRORS:
            return UnavailableError(detail)
        return ERRORS.get(status, WinnableError)(detail)


def segment(text: str, kind: str) -> str:
    """What names a job, a study, a solve or a token, as a part of a path."""
    if not text.strip(".") or "/" in text:
        raise InputError(f"{text!r} is not the id of a {kind}.", kind)
    return quote(text, errors="replace")


def body_of(request: Request) -> object:
    """Only what the caller gave, which leaves the defaults to the server."""
    return request.model_dump(mode="json", exclude_unset=True, exclude_none=True)


def pauses() -> Iterator[float]:
    pause = 0.02
    while True:
        yield pause
        pause = min(pause * 1.3, POLL_SECONDS)


def _parse_address(url: str) -> httpx.URL:
    with contextlib.suppress(httpx.InvalidURL, UnicodeError):
        address = httpx.URL(url if "://" in url else f"http://{url}")
        if address.scheme in ("http", "https") and address.host and (address.port or 0) < 2**16:
            path = address.path.rstrip("/").removesuffix("/api/v1")
            return address.copy_with(path=path, query=None, fragment=None)
    raise InputError(f"The server's address should look like {DEFAULT_SERVER}.", "server")


def _authorization(token: str | None) -> dict[str, str]:
    token = (token or os.environ.get(TOKEN_VARIABLE, "")).strip()
    if not (token.isascii() and token.isprintable()):
        raise InputError("The token must be one line of ASCII text.", "token")
    return {"Authorization": f"Bearer {token}"} if token else {}
