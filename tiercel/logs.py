"""Log lines that hold no transcript and no token.

An address may hold a token or a search, and an exception's words may quote anything. So a request
is logged by its route, and an exception by its type and place.
"""

import logging
import traceback

# These log only ids and counts.
_DISCREET = ("tiercel", "api", "frontend", "experiments", "review", "corpus", "celery", "kombu")


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name} {_message(record)}"]
        if record.exc_info and record.exc_info[1]:
            lines.append(_trace(record.exc_info[1]))
        return "\n".join(lines)


def _message(record: logging.LogRecord) -> str:
    if request := getattr(record, "request", None):
        match = getattr(request, "resolver_match", None)
        route = f"/{match.route}" if match else "(no route)"
        return f"{getattr(record, 'status_code', '')} {route}"

    if record.name.partition(".")[0] in _DISCREET:
        return record.getMessage()
    return record.msg if isinstance(record.msg, str) else type(record.msg).__name__


def _trace(error: BaseException) -> str:
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)

    return "\n".join(
        "".join(traceback.format_tb(one.__traceback__)) + f"raised {_name(one)}"
        for one in reversed(chain)
    )


def _name(error: BaseException) -> str:
    """With the system's or the database's own code for it."""
    codes = (getattr(error, name, None) for name in ("strerror", "sqlstate", "sqlite_errorname"))
    return " ".join([type(error).__name__, *(f"({code})" for code in codes if code)])
