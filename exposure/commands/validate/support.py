"""validate support: runs `count` and `verify` on labelled passages, and compares the verdicts with the labels."""

from typing import Any

from exposure.commands.validate.trial import agreement, halves, trial
from exposure.items.labelled import read_labels
from exposure.settings import Settings
from exposure.stages import count, verify
from exposure.terminal import print_estimates


def validate_support(settings: Settings, path: str) -> dict[str, Any]:
    """A passage that is no candidate for its fact, or that gets no verdict, counts as "no"."""
    labels = read_labels(path)
    facts = list({label.fact["id"]: label.fact for label in labels}.values())
    with trial(settings, [label.text for label in labels], facts, candidates=len(labels)) as study:
        count.run(study)
        verify.run(study)
        evidence = study.store.read("evidence", ["item_id", "row", "supported"]).to_pylist()
    found = {(row["item_id"], row["row"]): row["supported"] for row in evidence}
    keys = [(label.fact["id"], row) for row, label in enumerate(labels)]
    judges: dict[str, list[Any]] = {
        "+".join(settings.verify.verifiers): [bool(found.get(key)) for key in keys],
        "any candidate": [key in found for key in keys],
    }
    if all(label.baseline is not None for label in labels):
        judges["ExposureQA's label"] = [label.baseline for label in labels]
    results = {
        part: {
            judge: agreement(*zip(*((labels[r].supported, said[r], keys[r][0]) for r in rows), strict=True))
            for judge, said in judges.items()
        }
        for part, rows in halves([label.is_for_tuning for label in labels]).items()
    }
    for part, figures in results.items():
        print_estimates(part, figures)
    if without_verdict := sum(found.get(key, False) is None for key in keys):
        print(f'{without_verdict:,} candidates got no verdict, and count as "no".')
    return results
