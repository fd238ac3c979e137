"""Commands for a server that people share: its tokens, and its open solves."""

from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Option, Typer

import winnable
from winnable.errors import InputError
from winnable_cli import options
from winnable_cli.terminal import show, show_json, tell

if TYPE_CHECKING:
    from winnable.jobs.owners import Role
    from winnable.library.tokens import CapOptions

NO_CAP = "none"

Name = Annotated[str, Argument(metavar="NAME", help="The token's name, which owns its work.")]
MaxOpenJobs = Annotated[
    str | None, Option(metavar="N", help=f"The most jobs that may be open at once, or {NO_CAP}.")
]
MaxCpuHours = Annotated[
    str | None, Option(metavar="HOURS", help=f"The most CPU time for all their work, or {NO_CAP}.")
]

token = Typer(
    rich_markup_mode=None,
    no_args_is_help=True,
    help="Make, list, cap and revoke a server's tokens. This takes an admin's.",
)


@token.command()
def add(
    name: Name,
    role: Annotated[str, Option(metavar="NAME", help="admin, member or player.")] = "member",
    max_open_jobs: MaxOpenJobs = None,
    max_cpu_hours: MaxCpuHours = None,
    server: options.Server = None,
    json: options.Json = False,
) -> None:
    """Make a token, and print it. It is never shown again."""
    with winnable.Client(server) as client:
        made = client.tokens.add(name, cast("Role", role), **_caps(max_open_jobs, max_cpu_hours))
    if json:
        show_json(made)
    else:
        show(made.token)
    tell(f"This is {name}'s token, shown only once. They set WINNABLE_API_TOKEN to it.")


@token.command("list")
def list_tokens(server: options.Server = None, json: options.Json = False) -> None:
    """List the tokens, with what their owners use and may use."""
    from winnable_cli import reports

    with winnable.Client(server) as client:
        tokens = list(client.tokens)
    if json:
        show_json(tokens)
    elif tokens:
        show(*reports.list_tokens(tokens))
    else:
        tell("No named tokens yet. Try: winnable token add ada --role member")


@token.command()
def cap(
    name: Name,
    max_open_jobs: MaxOpenJobs = None,
    max_cpu_hours: MaxCpuHours = None,
    server: options.Server = None,
) -> None:
    """Change the most that an owner may use."""
    from winnable_cli import reports

    if not (caps := _caps(max_open_jobs, max_cpu_hours)):
        raise InputError("Give --max-open-jobs or --max-cpu-hours.")
    with winnable.Client(server) as client:
        show(*reports.list_tokens([client.tokens.cap(name, **caps)]))


@token.command()
def revoke(name: Name, server: options.Server = None) -> None:
    """End a token. Its owner's jobs stay and run on."""
    with winnable.Client(server) as client:
        client.tokens.revoke(name)
    tell(f"Revoked {name}'s token.")


def solves(
    stop: Annotated[
        str | None, Option(metavar="ID", help="End this one, for all who wait for it.")
    ] = None,
    owner: options.Owner = None,
    server: options.Server = None,
    json: options.Json = False,
) -> None:
    """List a server's open solves and reviews, or stop one."""
    from winnable_cli import reports

    with winnable.Client(server) as client:
        if stop is not None:
            client.stop_solve(stop)
            return tell(f"Stopped {stop}.")
        listed = client.solves(owner=owner)
    if json:
        return show_json(listed)
    return show(*reports.list_solves(listed)) if listed else tell("No solve is open.")


def _caps(max_open_jobs: str | None, max_cpu_hours: str | None) -> "CapOptions":
    caps: CapOptions = {}
    if max_open_jobs is not None:
        is_lifted = max_open_jobs.lower() == NO_CAP
        caps["max_open_jobs"] = None if is_lifted else options.parse_count(max_open_jobs)
    if max_cpu_hours is not None:
        is_lifted = max_cpu_hours.lower() == NO_CAP
        try:
            caps["max_cpu_hours"] = None if is_lifted else float(max_cpu_hours)
        except ValueError:
            raise InputError(f"--max-cpu-hours is a number such as 2.5, or {NO_CAP}.") from None
    return caps
