"""`count.crop`: counts only the start of each document, as a loader that crops them would have read it."""

from collections import Counter

import pyarrow.compute as pc

from exposure.corpus.reader import Documents


def cropped(documents: Documents, characters: int, tally: Counter[str]) -> Documents:
    kept = documents.cropped(characters)
    lost = pc.binary_length(documents.texts).to_numpy() - pc.binary_length(kept.texts).to_numpy()
    tally.update(documents_cropped=int((lost > 0).sum()), bytes_cropped=int(lost.sum()))
    return kept
