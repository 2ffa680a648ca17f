"""What a failed call raises. A refused command raises nothing: see Frame.refusals."""


class DrovewayError(Exception):
    """`reason` is the server's, such as "REASON_UNKNOWN_WORLD", or empty if it gave none."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class Unreachable(DrovewayError):
    """The server did not answer in time. The same call may be made again."""


class Superseded(DrovewayError):
    """Another writer has attached to the world. Stop writing."""
