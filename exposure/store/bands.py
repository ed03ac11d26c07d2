"""Constants of the bands into which `count` sorts an item's documents, and from which `verify` samples them.

A band is a range of scores for how likely a document is to state the item. A cheap linear model, the ranker, gives
these scores for facts, and relevance gives them for questions.
"""

from functools import cache

import xxhash

from exposure.resources import CONF

WEIGHTS_FILE = "band_ranker.safetensors"
BANDS = 8
"""Bands are numbered from 0, and a higher one is likelier to state the item."""
UNRANKED = -1
"""The band of a document that has none. Its verdicts are not corrected, since the error rates go by band."""

RELEVANCE_EDGES = (0.3, 0.45, 0.6)
"""The lowest relevance of each of a question's bands but the first."""
BAND_OF_THE_BEST = len(RELEVANCE_EDGES) + 1
"""A question's best passages are all verified, so `verify` takes them out of their bands and into this one."""

MOST_COPIES_PER_PASSAGE = 128
"""Copies of a passage share one place in a band's sample, which is capped at this many documents for each place."""


@cache
def ranker_revision() -> str:
    return xxhash.xxh3_64_hexdigest((CONF / WEIGHTS_FILE).read_bytes())
