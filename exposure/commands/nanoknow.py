"""export nanoknow: the questions and their supporting documents, in NanoKnow's files."""

from collections import defaultdict

from exposure.errors import ExposureError
from exposure.items.nanoknow import files_of
from exposure.items.questions import write_question
from exposure.own_files import OwnFiles
from exposure.progress import say
from exposure.settings import Settings
from exposure.stages.typed_keys import require_honoured
from exposure.stages.verify import chosen_shard_set
from exposure.store.items import read_sorted
from exposure.store.readings import support_by_item
from exposure.store.study import Study


def export_nanoknow(settings: Settings) -> str:
    study = Study(settings)
    require_honoured(study, ["export"])
    with study.exclusive():
        chosen = chosen_shard_set(study)
    support = support_by_item(chosen.measures())
    documents = defaultdict(list)
    for row in chosen.evidence(["item_id", "doc_id", "rank"], "supported").sort_by("rank").to_pylist():
        documents[row["item_id"]].append(row["doc_id"])
    items = sorted(read_sorted(study).to_pylist(), key=lambda item: (len(item["item_id"]), item["item_id"]))
    # An item whose support is unknown belongs in neither list.
    known = [item for item in items if support[item["item_id"]] is not None or documents[item["item_id"]]]
    questions = [question for item in known if (question := write_question(item, study.catalogue))]
    if not questions:
        raise ExposureError("no item has both a question and a known support")
    folder = f"nanoknow/{settings.export.benchmark}"
    files = files_of(questions, documents, settings.export.benchmark, settings.export.corpus)
    # The export for another corpus lies in the same folder.
    OwnFiles(study.store.path(folder)).write({name: text.encode() for name, text in files.items()}, keep_others=True)
    left_out = f"; {len(items) - len(questions):,} with no question or unknown support are left out" * (
        len(items) > len(questions)
    )
    say(f"export: {len(questions):,} questions in {study.store.path(folder)}{left_out}")
    return study.store.path(folder)
