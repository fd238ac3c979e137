"""The errors that winnable raises on purpose. Each message is fit to show to a user."""


class WinnableError(Exception):
    """The base of every error that winnable raises on purpose."""


class InputError(WinnableError, ValueError):
    """Bad input. `field` names the argument at fault, where there is a single one."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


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
