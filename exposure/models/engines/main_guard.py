"""Finds out whether the user's script would run its work again if a spawned process imported it."""

import inspect
import linecache
import re
import sys
import traceback

_GUARD = re.compile(r"^[^#]*(__name__.*__main__|__main__.*__name__)")


def unguarded_script() -> str | None:
    """The path of the script that led to this call, if no test of `__name__` comes before the line that it is at."""
    main = sys.modules["__main__"]
    # A spawned process imports neither a package's __main__.py nor a notebook, which has no file.
    if not (path := getattr(main, "__file__", None)) or getattr(main.__spec__, "name", "").endswith("__main__"):
        return None
    frames = traceback.walk_stack(inspect.currentframe())
    lines = [line for frame, line in frames if frame.f_globals is vars(main)]
    if not lines or not (before := linecache.getlines(path)[: max(lines)]):
        return None
    return None if any(map(_GUARD.match, before)) else path
