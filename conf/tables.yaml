# What each table of a store holds. docs/reference.md is generated from this file and exposure/store/schemas.py.
# A table that users read describes all its columns. Columns that share a description share a line.

items:
  about: One row for each fact or question under study.
  columns:
    item_id: The `id` that you gave, or a hash of the item.
    subject relation object property: The fact and its relation's Wikidata id. They are null for a question.
    question answers: The question that was given, if any, and the accepted answers.
    subject_aliases object_aliases: The other names of the two things.
    context templates options valid_from subject_popularity object_popularity: As in the file of items.
    wording_kinds wordings: Further questions that came with the item, and the kind of each.
    given_counts: The counts that came with the item, as JSON.
    lacks_a_name: The fact has no name in the study's language, so it is neither counted nor asked.

support:
  about: One row for each item, zeros included, with its measures in the shards of `verify`.
  columns:
    item_id: The item.
    support support_low support_high: The documents that state the item, and the 95% interval. Null means unknown.
    support_uncorrected: The estimate without the correction for the verifier's errors.
    support_strength: The uncorrected estimate, with each document weighed by its score.
    verified supported: The documents that have a verdict, and those of them that were accepted.
    finding: >-
      `never_together` if there is no co-mention, and `all_read` if all were verified. Otherwise `found_in_sample`, or
      `none_in_sample` if the sample has no more statements than the verifier's errors explain.
    error_rates: "The source of the verifier's error rates: `shipped`, `audit`, `llm` or `none`."
    co_mentions: The documents that hold both things by any form of their names.
    lexical_so: The documents that hold both names within `count.window`, or a question's candidates.
    lexical_sro: Those that also hold a cue of the relation.
    subject_frequency object_frequency: The documents that hold that name.
    sites: The host names among the documents of `lexical_so`. It is null without URLs.
    ? distinct_support distinct_support_low distinct_support_high distinct_support_strength distinct_co_mentions
      distinct_lexical_so distinct_lexical_sro distinct_subject_frequency distinct_object_frequency
    : The same measures, with documents of exactly the same text counted once.
    common_names: Names that consist of everyday words. They are counted, and may inflate the counts.
    ignored_names: Aliases that were not searched for.

candidates:
  about: One row for each passage that `count` sampled for the verifier.
  columns:
    item_id doc_id shard row: The item, and the document with its place in the corpus.
    passage start end: The passage and its offsets in the document. Between distant names, its middle becomes ` […] `.
    subject_start subject_end object_start object_end: The offsets of the names, or of the answer, in `passage`.
    context: A longer stretch of the document, for prompts.
    other_passages: The document's next best passages, as JSON.
    gap has_cue: The characters between the names, and whether a cue of the relation is near them.
    subject_in_full object_in_full: The name is written out, and is no bare surname.
    looseness: 1 if a name is respelled, 2 if one is shortened, and otherwise null.
    band draw: The document's band, and the random number that orders the band's sample.
    relevance precedence is_best: For a question, the passage's relevance, its sort key, and whether it is among the best.
    rank: The passage's place among the item's, by relevance or else by falling band and then by draw.
    doc_hash: A hash of the document's text.

evidence:
  about: One row for each verified document, with its best passage.
  shares_columns_with: candidates
  columns:
    score supported: The verifier's score, and whether the document counts as stating the item. Null means no verdict.
    reason: Why there is no verdict, or why the passage was rejected unread.
    marked: An audit or `exposure correct` has set `supported`.
    copies: The documents that have exactly this text.

counts:
  about: One row for each item and shard with a hit.
  columns:
    item_id shard: The item and the shard.
    lexical_so lexical_sro co_mentions: As in `support`, for this shard.
    item_set kept_below: Which scan found them, and how far its sample was thinned.

band_counts:
  about: One row for each item, shard and band.
  shares_columns_with: counts
  columns:
    band documents: The band, and the exact number of its documents.
    passages: An estimate of how many of their passages differ.

alias_counts:
  about: One row for each fact, alias and shard, with what the alias adds.
  shares_columns_with: counts
  columns:
    role alias: Whose alias or derived form it is, and its text. Both are null in the row for all aliases together.
    documents: >-
      The documents of `lexical_so` that hold the alias. For a derived form, the further co-mentions whose best passage
      has that form.
    added_so added_sro: The documents that `lexical_so` and `lexical_sro` would lose without this alias.

rivals:
  about: For each fact, the ten other objects of its relation that share most documents with its subject.
  columns:
    item_id object documents: The fact, the other object, and the documents that it shares with the subject.

groups:
  about: One row for each group of `corpus.group_by` in the shards of `verify`.
  columns:
    group_by value: The entry of `corpus.group_by` and its value as text, which is empty where documents have none.
    documents bytes: The size of the group.

group_support:
  about: One row for each item and group with a co-mention.
  shares_columns_with: support
  columns:
    group_by value: The group, as in `groups`.

questions:
  about: One row for each item, kind and condition.
  columns:
    question_id item_id kind condition: The question's id, and what it was written from.
    question answers: Its text and its accepted answers.
    passages doc_ids: The passages that its prompt shows, and their documents.
    stratum: The stratum of its support.
    second_item_id: The second fact of a two-hop question.
    false_answer rivals: The false object that the question offers, and the item's rivals.
    wording: The source or version of its wording.

answers:
  about: One row for each model, question, protocol and run.
  columns:
    model question_id protocol run item_id: The model's label and the rest of the answer's key, and the item.
    prompt answer reasoning: What was sent, the reply, and any thought before it.
    error: Why the prompt failed. Such a row has no `answer` and is left out of every rate.
    token_logprobs token_ends: The log-probability of each token, and the offset in `answer` at which it ends.
    samples stated_confidence p_true: The replies and the probability that `answer.confidences` asked for.
    shortened: The passages were cut so that the prompt fits the model.
    support stratum: The question's exposure for this model.
    options right_rank: In ranking, the number of options and the place of the right one, where 1 is the likeliest.
    right_probability option_probability: The probability of the right and of the chosen option, among the options.
    engine revision unit: The engine, the model's revision, and the answer's identity.

scores:
  about: One row for each answer, with its marks and confidences.
  columns:
    model question_id protocol run item_id kind condition: The answer's key, and what its question was written from.
    judge em em_verbatim em_strict f1: The scores, from 0 to 1.
    abstained error_kind: Whether the reply declines, and the kind of its error.
    span span_start span_end: The part of the reply that is its answer, with its offsets.
    span_probability answer_probability sequence_probability option_probability: The confidences from probabilities.
    self_consistency verbalised p_true: The confidences from further prompts.
    reason verbalised_reason: Why a score, or the stated confidence, is null.

models:
  about: One row for each model that has answered.
  columns:
    model number: Its label, and its place in the order of answering.
    shards training: The shards that it read, and its position in a training order as JSON.
    settings: Its keys, as JSON.

exposures:
  about: One row for each model and item, with how often and when the model met the item.
  columns:
    model item_id: The model's label and the item.
    seen seen_low seen_high: The documents that state the item, each as often as it was read, and the 95% interval.
    first_seen last_seen: >-
      The rows of the training order, from 1, in which the item was first and last stated. They are null if `seen` is
      under a half or there is no order.

traces:
  about: One row for each wrong answer that `trace` counted.
  columns:
    model question_id item_id question answer confidence: The wrong answer, and its probability.
    claimed claim_id: The object that it gives, and that fact's id in `STORE/errors`.
    support lexical_so: The documents that state the wrong fact, and those that hold both its names.

facts:
  about: One row for each distinct fact that `extract` mined.
  columns:
    fact_id subject relation property object: The fact, and its relation's Wikidata id.
    documents distinct_documents mentions: The documents, the distinct texts and the sentences that state it.
    score: The score of its surest mention.
    contested rivals rival_documents: Whether the corpus gives other objects, up to ten of them, and their documents.

mentions:
  about: One row for each statement that `extract` found, also below `extract.threshold`.
  shares_columns_with: facts
  columns:
    doc_id shard row doc_hash: The document, its place in the corpus, and a hash of its text.
    sentence start end: The sentence and its offsets in the document.
    subject_text object_text: The words that stand for the two things.
    score extractors: The statement's score, and the extractors that voted for it.

hits:
  about: For each document with a name in it, its hash, its site, and the keys of its entities and items.
item_keys:
  about: The numbers that stand for each item and its entities in `hits`.
item_sets:
  about: The items that each scan of `count` looked for.
shard_candidates:
  about: The passages that were kept for each shard.
shard_groups:
  about: The size of each group in each shard.
verdicts:
  about: Every verdict, by passage, item and verifier.
marks:
  about: The marks from audits of evidence, in sheets or in the browser. Each is the majority's.
marks_by_person:
  about: Each person's marks from audits in the browser.
corrections:
  about: The verdicts that people have overruled, with `exposure correct` or in the browser.
rejected_forms:
  about: The forms of names that people have said do not mean an item's subject or object.
rulings:
  about: The replies on which people have overruled the judge.
band_texts:
  about: The distinct texts in each band of an item, from which a correction in the browser estimates its distinct support.
qrels:
  about: The documents that given qrels list, with any passage that was fetched.
reading_support:
  about: Each item's measures in other shards or another order than `verify` saw. Each new `verify` empties it.
shard_evidence:
  about: The evidence for a report on other shards than those of `verify`.
replies:
  about: Every reply of an LLM as judge or paraphraser, and what the answer model has read in replies.
digests:
  about: The SHA-256 of each file of the corpus.
units:
  about: The finished scans, with their identities.
stages:
  about: The finished stages, with their identities and those of the stages that they read.
identities:
  about: The settings behind each identity, so that a stage can say which key differs.
parcels:
  about: The work that is set aside. Its rows lie in `STORE/set_aside/NAME/`.
choices:
  about: The keys that the store remembers, the keys that each stage had, and the last command.
