"""The errors that winnable raises on purpose. Each message is fit to show to a user."""


class WinnableError(Exception):
    """The base of every error that winnable raises on purpose."""


class InputError(WinnableError, ValueError):
    """Bad input. `field` names the argument at fault, where there is a single one."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
