"""Fits the weights in conf/languages/en/ranker.yaml on DocRED's training documents, and prints that file.

    python benchmarks/fit_ranker.py docred.jsonl.gz reserved_subjects.txt > ranker.yaml

Pairs are found as the gate finds them, by capitals and references. Pairs with a reserved subject are left out.
"""

import argparse
import gzip
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import yaml
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from exposure.facts.catalogue import Catalogue
from exposure.facts.types import Entity
from exposure.language.packs import ENGLISH
from exposure.stages.extract.entities import complete
from exposure.stages.extract.ranker import Pairing, needs_terms
from exposure.stages.extract.references import Document, with_references
from exposure.stages.extract.statements import alias_key

HEADER = (
    "# Written by benchmarks/fit_ranker.py from DocRED (MIT). For each property, the log-odds that a feature adds.\n"
)
FEWEST_STATED, FEWEST_USES, SMALLEST_WEIGHT = 25, 4, 0.1
# A triple of the key's property also shows that the value's holds, with subject and object swapped.
IMPLIED = {"P22": "P40", "P25": "P40", "P1376": "P36", "P150": "P131", "P26": "P26", "P3373": "P3373", "P47": "P47"}


def evidence_of(document: dict[str, Any]) -> dict[tuple[str, str, str], set[int]]:
    """The sentences that state each triple, under every pair of its names."""
    found = defaultdict(set)
    for triple in document["triples"]:
        for subject in map(alias_key, triple["subject"]):
            for object_ in map(alias_key, triple["object"]):
                found[subject, triple["property"], object_].update(triple["evidence"])
                found[object_, IMPLIED.get(triple["property"], ""), subject].update(triple["evidence"])
    return found


def names_of(sentence: str, entity: Entity) -> set[str]:
    return {alias_key(each.strip('"“”,')) for each in (sentence[entity.start : entity.end], entity.name) if each}


def labelled(document: dict[str, Any], pairing: Pairing, reserved: set[str]) -> Iterator[tuple[str, list[str], bool]]:
    """Yields a property, a pair's features and its label.

    Leaves out a pair that is true by another sentence, and one with a name that the annotators did not mark.
    """
    evidence, context = evidence_of(document), Document(document["text"])
    marked = {alias_key(name) for entity in document["entities"] for name in entity["names"]} - reserved
    for number, (start, end) in enumerate(document["sentences"]):
        sentence = document["text"][start:end]
        entities = complete(sentence)
        entities = with_references(entities, context.references(sentence, start, entities), sentence)
        names = {each: names_of(sentence, each) for each in entities}
        names = {each: own & marked if own.isdisjoint(reserved) else set() for each, own in names.items()}
        for pair in pairing.pairs(sentence, entities):
            shared, sides = list(map(sys.intern, pair.features)), list(product(names[pair.subject], names[pair.object]))
            for relation, cues in pair.relations if sides else ():
                name = str(relation.property)
                stating = [evidence[s, name, o] for s, o in sides if (s, name, o) in evidence]
                if not stating or any(number in each for each in stating):
                    yield name, shared + cues, bool(stating)


def fit(features: list[list[str]], stated: list[bool]) -> dict[str, float]:
    vectors = CountVectorizer(analyzer=list, min_df=FEWEST_USES, binary=True)
    model = LogisticRegression(C=0.7, l1_ratio=1, solver="liblinear", fit_intercept=False, tol=1e-2, random_state=0)
    weights = model.fit(vectors.fit_transform(features), stated).coef_[0]
    named = zip(vectors.get_feature_names_out(), weights.tolist(), strict=True)
    return {str(name): round(weight, 2) for name, weight in named if abs(weight) >= SMALLEST_WEIGHT}


def main(documents: str, reserved_subjects: str) -> None:
    pairing = Pairing([each for each in Catalogue.load(language=ENGLISH).mined() if not needs_terms(each)])
    reserved = set(map(alias_key, Path(reserved_subjects).read_text(encoding="utf-8").splitlines()))
    features, labels = defaultdict(list), defaultdict(list)
    with gzip.open(documents, "rt", encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            for name, own, is_stated in labelled(document, pairing, reserved):
                features[name].append(own)
                labels[name].append(is_stated)
    stated = Counter({name: sum(each) for name, each in labels.items()})
    print(f"pairs that state each property: {dict(stated.most_common())}", file=sys.stderr)
    weights = {name: fit(features[name], labels[name]) for name in labels if stated[name] >= FEWEST_STATED}
    print(HEADER + yaml.safe_dump(weights, default_flow_style=None, allow_unicode=True, width=110), end="")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", help="DocRED's training documents")
    parser.add_argument("reserved_subjects", help="a file with one name on each line")
    arguments = parser.parse_args()
    main(arguments.documents, arguments.reserved_subjects)
