"""The error that users are shown as one line."""

import re


class ExposureError(Exception):
    """Something that the user can mend. The message names the cause."""


def first_line(error: BaseException) -> str:
    # delta-rs gives a chain of causes in colour, each on a line of its own.
    lines = re.sub(r"\s*↳\s*", ": ", re.sub(r"\x1b\[[\d;]*m", "", str(error))).strip().splitlines()
    return lines[0] if lines else type(error).__name__


def is_the_users_to_mend(error: BaseException) -> bool:
    """True for our own errors and those of a disk or an object store. Any other is a bug, and keeps its traceback."""
    is_from_storage = type(error).__module__.partition(".")[0] in ("_internal", "deltalake", "botocore")
    return is_from_storage or isinstance(error, ExposureError | OSError)
