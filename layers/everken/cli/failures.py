"""How a failure ends a command: one line, and an exit code that a script can act on."""

from everken.client import errors as client
from everken.domain import errors as domain

FAILED = 1
INVALID = 2
NOT_FOUND = 3
REFUSED = 4
UNAVAILABLE = 5
INCOMPLETE = 6

_CODES: tuple[tuple[tuple[type[Exception], ...], int], ...] = (
    ((domain.InvalidRequest, domain.TooLarge, client.InvalidRequest), INVALID),
    ((domain.NotFound, client.NotFound, FileNotFoundError), NOT_FOUND),
    ((domain.Unauthorized, domain.Forbidden, client.Unauthorized, client.Forbidden), REFUSED),
    ((domain.Throttled, client.Throttled, client.Unreachable), UNAVAILABLE),
)


def exit_code(error: Exception) -> int:
    return next((code for kinds, code in _CODES if isinstance(error, kinds)), FAILED)


def message(error: Exception) -> str:
    if isinstance(error, client.Unauthorized):
        return f"{error} Check EVERKEN_KEY."
    if isinstance(error, client.Unreachable):
        return f"{error}. Start `everken serve`, or unset EVERKEN_URL to use the local store."
    if isinstance(error, domain.NotFound):
        return f"No such {error.resource}: {error.id}"
    if isinstance(error, domain.EverkenError | client.ClientError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"This is a fault in Everken: {domain.describe_failure(error)}"
