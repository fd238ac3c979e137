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
    "Audit": "jobs.audits",
    "BusyError": "errors",
    "Client": "library.client",
    "Comparison": "results.compare",
    "ConflictError": "errors",
    "DealResult": "library.runner",
    "Estimate": "results.estimates",
    "FleetStatus": "jobs.fleet",
    "ForbiddenError": "jobs.owners",
    "IllegalMoveError": "game.referee",
    "Job": "jobs.models",
    "JobSummary": "jobs.summaries",
    "Layout": "jobs.layout",
    "Local": "library.local.machine",
    "Manifest": "results.manifest",
    "NewToken": "jobs.owners",
    "NotFoundError": "errors",
    "Rules": "game.rules",
    "OpenSolve": "jobs.solves",
    "Position": "library.position",
    "Review": "jobs.solves",
    "Solve": "jobs.solves",
    "Study": "studies.models",
    "StudyManifest": "studies.manifest",
    "Token": "jobs.owners",
    "UnavailableError": "errors",
    "Variant": "game.variants",
    "Worker": "jobs.fleet",
    "audit": "library.shortcuts",
    "estimate": "library.shortcuts",
    "merge": "library.shortcuts",
    "review": "library.shortcuts",
    "run": "library.shortcuts",
    "solve": "library.shortcuts",
    "study": "library.shortcuts",
    "variants": "library.shortcuts",
}

__all__ = [
    "Audit",
    "BusyError",
    "Client",
    "Comparison",
    "ConflictError",
    "DealResult",
    "Estimate",
    "FleetStatus",
    "ForbiddenError",
    "IllegalMoveError",
    "InputError",
    "Job",
    "JobSummary",
    "Layout",
    "Local",
    "Manifest",
    "NewToken",
    "NotFoundError",
    "OpenSolve",
    "Position",
    "Review",
    "Rules",
    "Solve",
    "Study",
    "StudyManifest",
    "Token",
    "UnavailableError",
    "Variant",
    "WinnableError",
    "Worker",
    "__version__",
    "audit",
    "estimate",
    "merge",
    "review",
    "run",
    "solve",
    "study",
    "variants",
]

if TYPE_CHECKING:
    from winnable.errors import BusyError, ConflictError, NotFoundError, UnavailableError
    from winnable.game.referee import IllegalMoveError
    from winnable.game.rules import Rules
    from winnable.game.variants import Variant
    from winnable.jobs.audits import Audit
    from winnable.jobs.fleet import FleetStatus, Worker
    from winnable.jobs.layout import Layout
    from winnable.jobs.models import Job
    from winnable.jobs.owners import ForbiddenError, NewToken, Token
    from winnable.jobs.solves import OpenSolve, Review, Solve
    from winnable.jobs.summaries import JobSummary
    from winnable.library.client import Client
    from winnable.library.local.machine import Local
    from winnable.library.position import Position
    from winnable.library.runner import DealResult
    from winnable.library.shortcuts import (
        audit,
        estimate,
        merge,
        review,
        run,
        solve,
        study,
        variants,
    )
    from winnable.results.compare import Comparison
    from winnable.results.estimates import Estimate
    from winnable.results.manifest import Manifest
    from winnable.studies.manifest import StudyManifest
    from winnable.studies.models import Study
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'winnable' has no attribute {name!r}")
        return getattr(import_module(f"winnable.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
