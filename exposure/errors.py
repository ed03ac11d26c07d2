"""The error that users are shown as one line."""


class ExposureError(Exception):
    """Something that the user can mend. The message names the cause."""


def first_line(error: BaseException) -> str:
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__
