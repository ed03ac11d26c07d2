"""Count how often a corpus states each fact, then measure what a language model recalls."""

import sys

from exposure.old_paths import OldPaths

sys.meta_path.append(OldPaths())
