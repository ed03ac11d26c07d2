"""The words that a reader sees for the columns of the tables. The CSV files keep the columns' own names."""

from typing import NamedTuple

from exposure.stages.report.wording import MEASURE_NAMES, plain


class Term(NamedTuple):
    heading: str
    meaning: str = ""
    """The page gives it under each table that has the column."""


_TERMS = {
    "stratum": Term("support"),
    "n": Term("answers"),
    "correct": Term("right"),
    "chance": Term("chance", "the accuracy of a random choice"),
    "commonest_answer": Term("commonest answer", "the accuracy of always giving the relation's commonest answer"),
    "span_probability": Term("probability of the answer", "what the model gave to the words that hold its answer"),
    "answer_probability": Term("probability per token", "the geometric mean over all tokens of the reply"),
    "option_probability": Term("probability of the option", "the chosen option's share among the options"),
    "em": Term("contains the answer", "the share of replies that hold an accepted answer word for word"),
    "judge": Term("judged right", "the share of replies that the judge accepts, in any wording"),
    "coverage": Term("attempted", "the share of replies that do not decline to answer"),
    "half_recall": Term("half right at", "the support at which a fitted curve reaches an accuracy of 50%"),
    "pooled": Term("raw trend", "over all answers, so it includes the differences between relations"),
    "within_relations": Term("within relations", "it compares only facts of the same relation"),
    "auroc": Term("AUROC", "the chance that a right answer has a higher value than a wrong one, where 0.5 is a guess"),
    "auroc_without": Term("AUROC without"),
    "auroc_with": Term("AUROC with"),
    "spearman": Term("rank correlation", "Spearman's, from -1 to 1"),
    "log_odds_per_doubling": Term("log odds per doubling", "the rise for a right answer when the measure doubles"),
    "overconfidence": Term("overconfidence", "the mean confidence less the accuracy"),
    "ece_equal_width": Term("calibration error", "the gap between confidence and accuracy in ten equal ranges (ECE)"),
    "ece_equal_mass": Term("calibration error, equal bins", "the same in ten bins with equally many answers"),
    "brier": Term("Brier score", "the mean squared error of the confidence, so lower is better"),
    "brier_raw": Term("Brier score", "the mean squared error of the confidence, so lower is better"),
    "brier_without": Term("Brier without", "after a fit that does not know the support"),
    "brier_with": Term("Brier with", "after a fit that knows it"),
    "abstained": Term("declined"),
    "rival": Term("rival", "the reply names another object that occurs with the subject"),
    "copy": Term("copy", "the reply echoes the question"),
    "reciprocal_rank": Term("reciprocal rank", "the mean of 1 / the place of the right option"),
    "lexical_so": Term(MEASURE_NAMES["lexical_so"]),
    "added_so": Term("added by the alias"),
    "n_without": Term("answers without aliases"),
    "lacks": Term("lacks", "a span is the words of a reply that hold its answer"),
    "item_id": Term("id"),
    "finding": Term("reason"),
}


def term_of(column: str) -> Term:
    return _TERMS.get(column) or Term(plain(column))
