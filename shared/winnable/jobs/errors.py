"""What the ledger refuses with, besides `InputError`."""

from winnable.errors import WinnableError


class NotFoundError(WinnableError):
    """There is no such job or solve."""


class ConflictError(WinnableError):
    """The request is sound, but not for a job in this state."""


class BusyError(WinnableError):
    """Too many jobs or solves are open. The same request will do later."""


class UnavailableError(WinnableError):
    """Redis cannot be used at the moment."""


class LedgerFullError(UnavailableError):
    """Redis has no memory left for this."""


class FormatError(UnavailableError):
    """Redis holds data written by a newer release."""
