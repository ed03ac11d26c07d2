"""Lets a spaCy pipeline label the names in a corpus. It needs only spaCy and pyarrow, and none of Exposure."""

import argparse
import json
import random
from pathlib import Path

import pyarrow.parquet as pq
import spacy

_TYPES = {"PERSON": "PER", "GPE": "LOC", "FAC": "LOC", "WORK_OF_ART": "MISC", "EVENT": "MISC", "PRODUCT": "MISC"}
_TYPES |= {kind: kind for kind in ("PER", "LOC", "ORG", "MISC")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", help="such as zh_core_web_md")
    parser.add_argument("corpus", type=Path, help="parquet with a column text")
    parser.add_argument("output", type=Path)
    parser.add_argument("--documents", type=int, default=2500)
    parser.add_argument("--characters", type=int, default=300, help="how much of each document is labelled")
    arguments = parser.parse_args()
    texts = pq.read_table(arguments.corpus)["text"].to_pylist()
    random.Random(0).shuffle(texts)
    pipeline = spacy.load(arguments.pipeline, enable=["ner"])
    with arguments.output.open("w", encoding="utf-8") as output:
        for document in pipeline.pipe(text[: arguments.characters] for text in texts[: arguments.documents]):
            # The German pipeline takes adjectives such as "deutsche" for names.
            names = [each for each in document.ents if each.label_ in _TYPES and not each.text[0].islower()]
            spans = [(each.start_char, each.end_char, _TYPES[each.label_]) for each in names]
            print(json.dumps({"text": document.text, "names": spans}, ensure_ascii=False), file=output)


if __name__ == "__main__":
    main()
