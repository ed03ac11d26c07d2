"""The error that users are shown as one line."""


class ExposureError(Exception):
    """Something that the user can mend. The message names the cause."""


def first_line(error: BaseException) -> str:
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__


def is_the_users_to_mend(error: BaseException) -> bool:
    """Ours, or one of a disk or an object store. Any other is a bug, and keeps its traceback."""
    is_from_storage = type(error).__module__.partition(".")[0] in ("_internal", "deltalake", "botocore")
    return is_from_storage or isinstance(error, ExposureError | OSError)
