"""Joins the hits of `ask.passages` with the study's items and with the texts of their documents."""

from collections.abc import Set

from exposure.corpus.listing import list_shards
from exposure.corpus.reader import texts_by_id
from exposure.items.files import read_items
from exposure.items.other_tables import Hit, read_collection, read_hits
from exposure.items.rows import find_id, spellings
from exposure.progress import say
from exposure.stages.ask.conditions import Passage
from exposure.store.scan_identities import corpus_of_count
from exposure.store.study import Study


def retrieved_passages(study: Study, item_ids: Set[str]) -> dict[str, list[Passage]]:
    """Returns each item's retrieved passages, best first, or nothing if `ask.passages` is not set."""
    settings = study.settings.ask
    if settings.passages is None:
        return {}
    hits = read_hits(settings.passages, settings.top, item_ids)
    found = _looked_up(study, [hit for own in hits.values() for hit in own if hit.text is None])
    passages = {
        item_id: [Passage(hit.doc_id, hit.text) if hit.text else found[hit.doc_id] for hit in own]
        for item_id, own in hits.items()
    }
    lengths = [len(each.text.split()) for own in passages.values() for each in own]
    long = sum(length > settings.context_words for length in lengths)
    cut = f"; {long:,} are cut to their first {settings.context_words:,} words (ask.context_words)" if long else ""
    say(f"ask.passages: {len(lengths):,} passages for {len(passages):,} of {len(item_ids):,} items{cut}")
    return passages


def check_passages(study: Study) -> None:
    """Finds a wrong file or an unknown item before a whole run starts, and not after hours of counting."""
    settings, given = study.settings.ask, study.settings.items
    if settings.passages is None:
        return
    item_ids = None
    if given.path is not None:
        item_ids = {item.item_id for item in read_items(given.path, study.catalogue, given.corpus, given.aliases)}
    read_hits(settings.passages, 1, item_ids)


def _looked_up(study: Study, hits: list[Hit]) -> dict[str | None, Passage]:
    """Looks up the hits' texts in `ask.collection` or the corpus, and returns them by the ids that the hits use."""
    if not hits:
        return {}
    doc_ids, corpus = {each for hit in hits for each in spellings(hit.doc_id or "")}, study.settings.corpus
    if (path := study.settings.ask.collection) is not None:
        source, texts = f"ask.collection {path}", read_collection(path, doc_ids)
    else:
        counted = corpus_of_count(study) if corpus.location is None else {}
        # A retriever may know documents that the model never read, so no filter applies.
        corpus = corpus.model_copy(update=counted | {"where": None})
        if corpus.location is None:
            raise hits[0].row.error(
                f"the document {hits[0].doc_id} has no text here; give ask.collection or corpus.path to look it up in"
            )
        source, texts = f"the corpus {corpus.location}", texts_by_id(list_shards(corpus), doc_ids)
    named = {hit.doc_id: find_id(hit.doc_id, texts) for hit in hits}
    found = {given: Passage(doc_id, texts[doc_id]) for given, doc_id in named.items() if doc_id}
    if missing := [hit for hit in hits if hit.doc_id not in found]:
        raise missing[0].row.error(
            f"{source} has no text for the document {missing[0].doc_id} ({len(named) - len(found):,} of "
            f"{len(named):,} documents are missing); ask.collection names the documents that the retriever searched"
        )
    return found
