"""Who may ask for what: the host name, the site that a request comes from, and its role."""

import ipaddress
import socket
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flask import abort, current_app, request

from winnable.errors import InputError, UnavailableError
from winnable.jobs.owners import ForbiddenError, Role
from winnable.settings import Settings
from winnable_api.callers import Caller, caller, holder_of, sent_token
from winnable_api.context import service
from winnable_api.openapi import PREFIX

READING_METHODS = ("GET", "HEAD", "OPTIONS")
ANY_HOST = "*"
TOKEN_VARIABLE = "WINNABLE_API_TOKEN"

# Load balancers and Prometheus come by names of their own, and get only figures here.
PROBES = ("/healthz", "/metrics")

PASS_COOKIE = "winnable-download"

Handler = TypeVar("Handler", bound=Callable[..., Any])


def host_names(settings: Settings, *more: str) -> frozenset[str]:
    """The names that the API answers to, besides IP addresses."""
    names = ["localhost", socket.gethostname(), *settings.api_allowed_hosts.split(","), *more]
    return frozenset(_host_name(name.strip()) for name in names) - {""}


def check_exposure(settings: Settings, address: str, allow_open: bool) -> None:
    """Raises InputError if listening on this IP address would be open to others by mistake."""
    if settings.api_token is not None:
        token = settings.api_token.get_secret_value().strip()
        # A blank token would match a request that has none.
        if not (token and token.isascii() and token.isprintable()):
            raise InputError(f"{TOKEN_VARIABLE} must be one line of ASCII text.", TOKEN_VARIABLE)
    elif not (allow_open or ipaddress.ip_address(address).is_loopback):
        raise InputError(
            f"Listening on {address} would let anybody who can reach this machine run and delete"
            f" jobs. Set {TOKEN_VARIABLE}, or pass --allow-open if that is what you want.",
            "host",
        )


@dataclass(frozen=True)
class Guard:
    """What a route asks of a request. Unless it says otherwise, that is a member's token."""

    role: Role = "member"
    stateless: bool = False
    """It gives nothing that is stored."""
    download: bool = False
    """A browser fetches it by a link, which can carry a cookie but no token."""

    def __call__(self, handler: Handler) -> Handler:
        handler.guard = self  # type: ignore[attr-defined]
        return handler


def check_access() -> None:
    """Refuses, before its body is read, a request that may not be made."""
    if request.path not in PROBES:
        _require_known_host()
    if request.method not in READING_METHODS:
        _require_own_site()
    # The pages, and the answers to a wrong address or to OPTIONS, hold no data.
    route = request.url_rule
    if route and route.rule.startswith(PREFIX) and request.method != "OPTIONS":
        _pass(getattr(current_app.view_functions[route.endpoint], "guard", Guard()))


def require_permission() -> None:
    """For a GET that gives the workers work: refuses unless this request could submit a job."""
    _require_own_site()
    require_role("member")


def require_role(role: Role) -> None:
    if caller().role is None:
        cause = "The API token is wrong or revoked" if sent_token() else "This needs an API token"
        abort(
            HTTPStatus.UNAUTHORIZED,
            f"{cause}. Send the server's {TOKEN_VARIABLE}, or a token from its admin, as"
            " 'Authorization: Bearer <token>'.",
        )
    if not caller().is_at_least(role):
        needed = "an admin's" if role == "admin" else "a member's"
        raise ForbiddenError(f"This needs {needed} token, and yours is a {caller().role}'s.")


def require_own(kind: str, owner: str | None) -> None:
    """Refuses unless the caller may change a job or a study of this owner."""
    if not (caller().is_at_least("admin") or (owner is not None and owner == caller().name)):
        whose = f"is {owner}'s" if owner else "has no owner"
        raise ForbiddenError(f"The {kind} {whose}. A member can change only their own work.")


def is_authorized() -> bool:
    """Whether the request could submit a job."""
    return caller().is_at_least("member")


def needs_token() -> bool:
    """Whether this server has any token."""
    return caller() != Caller(role="admin")


def _pass(guard: Guard) -> None:
    settings = service().settings
    if request.method in READING_METHODS and guard.role != "admin":
        cookie = request.cookies.get(PASS_COOKIE) if guard.download else None
        if settings.public_read or (cookie and holder_of(cookie).is_at_least(guard.role)):
            return
    try:
        require_role(guard.role)
    except UnavailableError:
        # A server that may well have no token should not need Redis to lay out a deal.
        if not (guard.stateless and settings.api_token is None):
            raise


def _require_own_site() -> None:
    if _is_cross_site():
        abort(
            HTTPStatus.FORBIDDEN,
            "A page on another site cannot do this. Use this server's own dashboard, or a client.",
        )


def _require_known_host() -> None:
    """Stops DNS rebinding, where a page's own name is pointed at us to make it our origin.

    That trick needs a name, so an IP address is always safe, and the page never has the token.
    """
    name = _host_name(request.headers.get("Host", "localhost"))
    known = service().host_names
    if name in known or ANY_HOST in known or _is_address(name) or (sent_token() and caller().name):
        return
    abort(
        HTTPStatus.FORBIDDEN,
        f"This server does not answer to the name {name!r}. Use its IP address, or add the name"
        " to WINNABLE_API_ALLOWED_HOSTS where the API runs.",
    )


def _is_cross_site() -> bool:
    """Browsers say where a request comes from, and a page cannot forge it. Programs say nothing."""
    site = request.headers.get("Sec-Fetch-Site")
    if site is not None:
        return site not in ("same-origin", "none")
    # Over plain HTTP to anywhere but loopback, browsers send only these.
    source = request.headers.get("Origin") or request.headers.get("Referer")
    if source is None:
        return False
    address = source.partition("://")[2].partition("/")[0]
    return address.lower() != request.headers.get("Host", "").lower()


def _host_name(host: str) -> str:
    """A Host header without its port, or nothing if it is malformed."""
    try:
        return (urlsplit(f"//{host}").hostname or "").removesuffix(".")
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
