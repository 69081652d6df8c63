"""The one error that users are meant to see."""

from audit.messages import Message, verbatim


class AuditError(ValueError):
    """The audit could not run. `message` names the file, the place and the cause; `str` is English."""

    def __init__(self, message: Message | str) -> None:
        super().__init__(str(message))
        self.message = verbatim(message) if isinstance(message, str) else message
