"""Everything that can go wrong, as facts. Each dialect maps these to its own statuses."""

import traceback


class EverkenError(Exception):
    """A failure whose message is safe to show to the caller."""


class InvalidRequest(EverkenError):
    """Each issue starts with the path of the field at fault."""

    def __init__(self, *issues: str) -> None:
        super().__init__("; ".join(issues))
        self.issues = issues


class TooLarge(EverkenError):
    pass


class Unauthorized(EverkenError):
    pass


class Forbidden(EverkenError):
    def __init__(self, message: str, *, required_scope: str | None = None) -> None:
        super().__init__(message)
        self.required_scope = required_scope


class TierTooLow(Forbidden):
    def __init__(self, required_tier: str) -> None:
        super().__init__(f"Storing memories outright needs the {required_tier} plan or higher.")
        self.required_tier = required_tier


class NotFound(EverkenError):
    def __init__(self, resource: str, id: str) -> None:
        super().__init__(f"No such {resource}.")
        self.resource = resource
        self.id = id


class Conflict(EverkenError):
    pass


class Throttled(EverkenError):
    """The same call may succeed after `retry_after` seconds."""

    def __init__(self, message: str, *, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class QuotaExceeded(Throttled):
    pass


class RateLimited(Throttled):
    pass


class StorageFailure(EverkenError):
    pass


class ModelFailure(EverkenError):
    def __init__(self, message: str, *, retry_after: int = 0) -> None:
        """`retry_after` is the seconds that the model's server asked us to wait."""
        super().__init__(message)
        self.retry_after = retry_after


class BootstrapDisabled(EverkenError):
    pass


class SignInUnavailable(EverkenError):
    """The identity provider cannot say whether a session is good, which is not the caller's fault."""


def describe_failure(error: BaseException) -> str:
    """For a log: where it happened, without an unknown error's message, which may quote a memory."""
    if isinstance(error, EverkenError):
        return f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)
    return " < ".join(
        [type(error).__name__, *(f"{each.filename}:{each.lineno}" for each in frames[::-1][:12])]
    )
