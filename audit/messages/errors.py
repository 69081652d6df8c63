"""The one error that users are meant to see."""

from audit.messages.message import Message


class AuditError(ValueError):
    """The audit could not run. `message` names the file, the place and the cause; `str` is English."""

    def __init__(self, message: Message) -> None:
        super().__init__(str(message))
        self.message = message
