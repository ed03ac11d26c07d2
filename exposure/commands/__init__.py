"""The commands that are no stage of the pipeline, each in a file of its own. exposure/cli/commands.py lists them.

Those that take only a line or two are here.
"""

import yaml

from exposure.credentials import masked, redacted
from exposure.settings import Settings


def show_config(settings: Settings) -> None:
    print(redacted(yaml.safe_dump(masked(settings.model_dump()), sort_keys=False, allow_unicode=True)), end="")


def import_tagger(settings: Settings) -> None:
    # Every command imports this package, and the taggers take a moment to import.
    from exposure.models import taggers

    print(taggers.import_tagger(settings.tagger))


def view(settings: Settings) -> None:
    from exposure.view import serve

    serve(settings)
