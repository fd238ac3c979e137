"""How many deals of a patience game can be won?

    >>> import winnable
    >>> winnable.run("agnes", 1000).won
    664

The names in `__all__` are the public interface, which docs/python.md describes. Every module of
this package is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from winnable.errors import InputError, WinnableError
from winnable.version import VERSION as __version__

# Every part of the service imports this package, and the API must not load the solver with it.
# So each of these names is imported when it is first used.
_MODULES = {
    "BusyError": "jobs.errors",
    "Client": "client",
    "Comparison": "studies.compare",
    "ConflictError": "jobs.errors",
    "DealResult": "runner",
    "FleetStatus": "jobs.models",
    "Job": "jobs.models",
    "JobSummary": "jobs.models",
    "Local": "local.machine",
    "Manifest": "studies.manifest",
    "NotFoundError": "jobs.errors",
    "Rules": "game.rules",
    "Solve": "jobs.models",
    "UnavailableError": "jobs.errors",
    "Variant": "game.variants",
    "Worker": "jobs.models",
    "run": "shortcuts",
    "solve": "shortcuts",
    "variants": "shortcuts",
}

__all__ = [
    "BusyError",
    "Client",
    "Comparison",
    "ConflictError",
    "DealResult",
    "FleetStatus",
    "InputError",
    "Job",
    "JobSummary",
    "Local",
    "Manifest",
    "NotFoundError",
    "Rules",
    "Solve",
    "UnavailableError",
    "Variant",
    "WinnableError",
    "Worker",
    "__version__",
    "run",
    "solve",
    "variants",
]

if TYPE_CHECKING:
    from winnable.client import Client
    from winnable.game.rules import Rules
    from winnable.game.variants import Variant
    from winnable.jobs.errors import BusyError, ConflictError, NotFoundError, UnavailableError
    from winnable.jobs.models import FleetStatus, Job, JobSummary, Solve, Worker
    from winnable.local.machine import Local
    from winnable.runner import DealResult
    from winnable.shortcuts import run, solve, variants
    from winnable.studies.compare import Comparison
    from winnable.studies.manifest import Manifest
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'winnable' has no attribute {name!r}")
        return getattr(import_module(f"winnable.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
