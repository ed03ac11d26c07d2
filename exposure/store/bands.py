"""The bands into which `count` sorts the documents of an item, and from which `verify` samples them."""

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
"""A band's sample of a fact has at most this many documents for each distinct passage that it may have."""


@cache
def ranker_revision() -> str:
    return xxhash.xxh3_64_hexdigest((CONF / WEIGHTS_FILE).read_bytes())
