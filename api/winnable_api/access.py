"""Who may ask for what: the host name, the site that a request comes from, and the token."""

import hmac
import ipaddress
import socket
from http import HTTPStatus
from urllib.parse import urlsplit

from flask import abort, request

from winnable.errors import InputError
from winnable.settings import Settings
from winnable_api.context import service

READING_METHODS = ("GET", "HEAD", "OPTIONS")
ANY_HOST = "*"
TOKEN_VARIABLE = "WINNABLE_API_TOKEN"

# Load balancers and Prometheus come by names of their own, and get only figures here.
PROBES = ("/healthz", "/metrics")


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


def check_access() -> None:
    """Refuses, before its body is read, a request that may not be made."""
    if request.path not in PROBES:
        _require_known_host()
    if request.method not in READING_METHODS:
        require_permission()


def require_permission() -> None:
    """Refuses unless this request may change something or give the workers work."""
    if _is_cross_site():
        abort(
            HTTPStatus.FORBIDDEN,
            "A page on another site cannot do this. Use this server's own dashboard, or a client.",
        )
    if is_authorized():
        return
    cause = "The API token is wrong" if _sent_token() else "This needs the server's API token"
    abort(
        HTTPStatus.UNAUTHORIZED,
        f"{cause}. Send the value of its {TOKEN_VARIABLE} as 'Authorization: Bearer <token>'.",
    )


def is_authorized() -> bool:
    """Whether the request has the token, or the server asks for none."""
    return service().settings.api_token is None or _has_token()


def _has_token() -> bool:
    token = service().settings.api_token
    return token is not None and hmac.compare_digest(
        _sent_token(), token.get_secret_value().strip().encode()
    )


def _sent_token() -> bytes:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    # WSGI hands over a header's bytes as Latin-1.
    return token.strip().encode("latin-1", "replace") if scheme.lower() == "bearer" else b""


def _require_known_host() -> None:
    """Stops DNS rebinding, where a page's own name is pointed at us to make it our origin.

    That trick needs a name, so an IP address is always safe, and the page never has the token.
    """
    name = _host_name(request.headers.get("Host", "localhost"))
    known = service().host_names
    if name in known or ANY_HOST in known or _is_address(name) or _has_token():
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
