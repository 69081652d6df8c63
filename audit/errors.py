"""The one error that users are meant to see."""


class AuditError(ValueError):
    """The audit could not run. The message names the file, the place and the cause."""
