"""compact: fewer and larger files for the same rows."""

from exposure.progress import say
from exposure.settings import Settings
from exposure.store.schemas import SCHEMAS
from exposure.store.study import existing_study


def compact(settings: Settings) -> None:
    """Joins small files, and deletes those of its own that the current version of a table does not use."""
    study = existing_study(settings)
    with study.exclusive():
        for name in filter(study.store.exists, SCHEMAS):
            table = study.store.open(name)
            before = len(table.file_uris())
            table.optimize.compact()
            removed = study.store.vacuum(name)
            say(f"compact: {name} has {len(table.file_uris()):,} files, from {before:,}; {removed:,} were deleted")
