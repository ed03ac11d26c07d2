"""evidence: a fact's counts and passages, straight from the tables and with no JVM."""

import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from exposure.errors import ExposureError
from exposure.items.ids import find_id
from exposure.report.evidence import has_aliases, print_evidence
from exposure.settings import Settings
from exposure.store.tables import Store, one_of
from exposure.study.alias_counts import additions_in, forms_in
from exposure.study.records import Records
from exposure.study.study import Study
from exposure.study.typed_keys import require_honoured

_MAX_FACTS = 20


def show_evidence(settings: Settings, subject: str) -> None:
    store = Store(settings.store)
    records = Records(store)
    records.require("count")
    require_honoured(Study(settings), ["evidence"])
    shards = records.require("verify").details["shards"]
    if settings.corpus.is_narrowed:
        raise ExposureError("evidence shows the shards that verify last saw; choose others with `exposure verify`")
    item_ids = _find(store, subject)
    chosen = one_of("item_id", item_ids[:_MAX_FACTS])
    items, support = (store.read(table, where=chosen).sort_by("item_id").to_pylist() for table in ("items", "support"))
    passages = (
        store.read("evidence", where=chosen).sort_by([("score", "descending"), ("rank", "ascending")]).to_pylist()
    )
    with_aliases = one_of("item_id", [item["item_id"] for item in items if has_aliases(item)])
    additions = additions_in(
        store, shards, store.read("support", ["item_id", "lexical_so"], with_aliases), with_aliases
    )
    tables = passages, additions.rows.to_pylist(), forms_in(store, shards, chosen).to_pylist()
    for item, counts in zip(items, support, strict=True):
        own, added, forms = ([row for row in rows if row["item_id"] == item["item_id"]] for rows in tables)
        known = None if item["item_id"] in additions.unknown else added
        print_evidence(item, counts, own, len(shards), known, forms)
    if len(item_ids) > _MAX_FACTS:
        print(f"{len(item_ids) - _MAX_FACTS:,} more facts match; give a fuller name or an item id.")


def _find(store: Store, subject: str) -> list[str]:
    """Tries the text as a subject, an item id, an alias, and then a part of a subject or question."""
    items = store.read("items", ["item_id", "subject", "subject_aliases", "question"])
    aliases = items["subject_aliases"].combine_chunks()
    wanted = unicodedata.normalize("NFC", subject).replace("’", "'").lower()

    def plain(names: pa.Array) -> pa.Array:
        return pc.utf8_lower(pc.replace_substring(pc.utf8_normalize(names, "NFC"), "’", "'"))

    subjects = plain(pc.coalesce(items["subject"], items["question"]))
    for found in (
        items.filter(pc.equal(subjects, wanted)),
        items.filter(pc.equal(items["item_id"], find_id(subject, set(items["item_id"].to_pylist())) or subject)),
        items.take(pc.list_parent_indices(aliases).filter(pc.equal(plain(aliases.flatten()), wanted))),
        items.filter(pc.match_substring(subjects, wanted)),
    ):
        if len(found):
            return sorted(set(found["item_id"].to_pylist()))
    raise ExposureError(f"no item in {store.location} has the subject {subject!r}")
