"""The columns of every table, as described in docs/reference.md."""

import pyarrow as pa

# A new column needs no migration, since `Store` adds it. Any other change needs one, and a higher number here.
FORMAT_VERSION = 4

_TEXT, _INT, _REAL, _FLAG = pa.string(), pa.int64(), pa.float64(), pa.bool_()
_TEXTS, _INTS, _REALS = (pa.list_(pa.field("element", kind)) for kind in (_TEXT, _INT, _REAL))


def _columns(*groups: tuple[str, pa.DataType]) -> pa.Schema:
    return pa.schema([(name, kind) for names, kind in groups for name in names.split()])


_PASSAGE = (
    ("item_id doc_id shard passage", _TEXT),
    ("row start end subject_start subject_end object_start object_end gap doc_hash", _INT),
    ("subject_in_full object_in_full has_cue is_best", _FLAG),
    ("draw relevance precedence", _REAL),
    ("context", _TEXT),
    ("band looseness", _INT),
)

_VERDICT = (("rank copies", _INT), ("score", _REAL), ("supported", _FLAG), ("reason", _TEXT))

SCHEMAS: dict[str, pa.Schema] = {
    "mentions": _columns(
        ("fact_id doc_id", _TEXT),
        ("start end", _INT),
        ("sentence subject_text object_text", _TEXT),
        ("score", _REAL),
        ("subject relation property object shard", _TEXT),
        ("row doc_hash", _INT),
        ("extractors", _TEXTS),
    ),
    "facts": _columns(
        ("fact_id subject relation property object", _TEXT),
        ("documents distinct_documents mentions", _INT),
        ("score", _REAL),
        ("contested", _FLAG),
        ("rivals", _TEXTS),
        ("rival_documents", _INTS),
    ),
    "items": _columns(
        ("item_id subject relation object question", _TEXT),
        ("answers subject_aliases object_aliases", _TEXTS),
        ("property context", _TEXT),
        ("templates wording_kinds wordings", _TEXTS),
        ("subject_popularity object_popularity", _REAL),
        ("options", _TEXTS),
        ("given_counts valid_from", _TEXT),
        ("lacks_a_name", _FLAG),
    ),
    "counts": _columns(
        ("item_id shard", _TEXT),
        ("lexical_so lexical_sro", _INT),
        ("kept_below", _REAL),
        ("item_set", _TEXT),
        ("co_mentions", _INT),
    ),
    "band_counts": _columns(
        ("item_id shard", _TEXT),
        ("band documents", _INT),
        ("kept_below", _REAL),
        ("item_set", _TEXT),
        ("passages", _INT),
    ),
    "alias_counts": _columns(
        ("item_id shard role alias", _TEXT), ("documents added_so added_sro", _INT), ("item_set", _TEXT)
    ),
    "hits": _columns(
        ("shard site item_set", _TEXT),
        ("row doc_hash", _INT),
        ("entities so sro", _INTS),
        ("of_questions", _FLAG),
        ("bands", _INTS),
        ("groups", _TEXTS),
        ("loose", _INTS),
    ),
    "shard_groups": _columns(("shard group_by value item_set", _TEXT), ("documents bytes", _INT)),
    "groups": _columns(("group_by value", _TEXT), ("documents bytes", _INT)),
    "group_support": _columns(
        ("item_id group_by value", _TEXT),
        ("lexical_so verified supported", _INT),
        ("support", _REAL),
        ("co_mentions", _INT),
    ),
    "item_keys": _columns(
        ("item_id", _TEXT),
        ("item_key subject_key object_key", _INT),
        ("common_names ignored_names", _TEXTS),
        ("lacks_cues", _FLAG),
    ),
    "item_sets": _columns(("item_set", _TEXT), ("digest", _INT)),
    "shard_candidates": _columns(*_PASSAGE, ("item_set other_passages", _TEXT)),
    "candidates": _columns(*_PASSAGE, ("rank", _INT), ("other_passages", _TEXT)),
    "qrels": _columns(("item_id doc_id shard passage reason", _TEXT), ("row start end object_start object_end", _INT)),
    "rivals": _columns(("item_id object", _TEXT), ("documents", _INT)),
    "models": _columns(("model", _TEXT), ("number", _INT), ("shards", _TEXTS), ("settings training", _TEXT)),
    "exposures": _columns(
        ("model item_id", _TEXT), ("seen", _REAL), ("first_seen last_seen", _INT), ("seen_low seen_high", _REAL)
    ),
    "reading_support": _columns(
        ("reading item_id", _TEXT),
        ("lexical_so lexical_sro co_mentions subject_frequency first_seen last_seen", _INT),
        ("support support_low support_high support_uncorrected", _REAL),
        ("finding error_rates", _TEXT),
        ("has_evidence", _FLAG),
    ),
    "traces": _columns(
        ("model question_id item_id question answer claimed claim_id", _TEXT),
        ("confidence support", _REAL),
        ("lexical_so", _INT),
    ),
    "replies": _columns(("unit prompt_id text error", _TEXT), ("token_logprobs", _REALS)),
    "verdicts": _columns(("claim_id verifier", _TEXT), ("score", _REAL), ("reason", _TEXT), ("passage_number", _INT)),
    "marks": _columns(("key cell", _TEXT), ("population", _INT), ("stated", _FLAG), ("sheet", _TEXT), ("place", _INT)),
    "corrections": _columns(("item_id doc_id key", _TEXT), ("supported", _FLAG)),
    "rejected_forms": _columns(("item_id key role form", _TEXT)),
    "marks_by_person": _columns(("marker key sheet item_id passage", _TEXT), ("place", _INT), ("stated", _FLAG)),
    "rulings": _columns(("question_id item_id answer", _TEXT), ("judge was", _REAL)),
    "band_texts": _columns(("item_id", _TEXT), ("band texts", _INT)),
    "evidence": _columns(*_PASSAGE, *_VERDICT, ("marked", _FLAG)),
    "shard_evidence": _columns(("shard_set", _TEXT), *_PASSAGE, *_VERDICT, ("marked", _FLAG)),
    "support": _columns(
        ("item_id", _TEXT),
        ("lexical_so lexical_sro", _INT),
        ("support support_low support_high support_strength", _REAL),
        ("verified supported subject_frequency object_frequency sites", _INT),
        ("distinct_lexical_so distinct_lexical_sro", _INT),
        ("distinct_subject_frequency distinct_object_frequency", _INT),
        ("distinct_support distinct_support_low distinct_support_high distinct_support_strength", _REAL),
        ("common_names ignored_names", _TEXTS),
        ("support_uncorrected", _REAL),
        ("finding error_rates", _TEXT),
        ("co_mentions distinct_co_mentions", _INT),
    ),
    "questions": _columns(
        ("question_id item_id kind condition stratum question", _TEXT),
        ("answers passages doc_ids rivals", _TEXTS),
        ("second_item_id false_answer wording", _TEXT),
    ),
    "answers": _columns(
        ("question_id item_id model protocol", _TEXT),
        ("run", _INT),
        ("prompt answer error", _TEXT),
        ("token_logprobs", _REALS),
        ("support", _REAL),
        ("stratum engine revision unit reasoning stated_confidence", _TEXT),
        ("samples", _TEXTS),
        ("p_true", _REAL),
        ("shortened", _FLAG),
        ("token_ends", _INTS),
        ("options right_rank", _INT),
        ("right_probability option_probability", _REAL),
    ),
    "scores": _columns(
        ("question_id item_id model protocol", _TEXT),
        ("run", _INT),
        ("em em_verbatim em_strict f1 judge answer_probability sequence_probability", _REAL),
        ("self_consistency verbalised p_true", _REAL),
        ("abstained", _FLAG),
        ("reason kind condition error_kind", _TEXT),
        ("span verbalised_reason", _TEXT),
        ("span_start span_end", _INT),
        ("span_probability option_probability", _REAL),
    ),
    "units": _columns(("stage shard unit tally item_set", _TEXT)),
    "digests": _columns(("signature digest", _TEXT)),
    "stages": _columns(("stage fingerprint inputs details", _TEXT)),
    "identities": _columns(("role identity settings", _TEXT), ("in_use", _FLAG)),
    "parcels": _columns(("name stage reason created details", _TEXT)),
    "choices": _columns(("key value", _TEXT)),
}


def conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """Gives the table exactly the schema's columns. A column that the table lacks is filled with nulls."""
    known = set(table.column_names)
    columns = [table[field.name] if field.name in known else pa.nulls(len(table), field.type) for field in schema]
    return pa.table(columns, names=schema.names).cast(schema)
