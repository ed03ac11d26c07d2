"""TriviaQA's repeated ids. Its published files list a question once for the web and once for Wikipedia."""

import re
from collections import Counter
from collections.abc import Sequence

from exposure.items.item import Item
from exposure.progress import say


def without_repeats(items: Sequence[Item], path: str) -> list[Item]:
    """Joins the copies of a question, with the answers of all. Another question under the same id gets `id#2`."""
    kept: list[Item] = []
    firsts: dict[tuple[str, str], Item] = {}
    questions_with_id: Counter[str] = Counter()
    for item in items:
        if not (item.may_repeat and item.item_id):
            kept.append(item)
            continue
        # The copies of a question can differ in their quotation marks.
        first = firsts.setdefault((item.item_id, re.sub(r"[\s\"'“”‘’]", "", item.question or "").casefold()), item)
        if first is not item:
            first.answers = list(dict.fromkeys([*first.answers, *item.answers]))
            continue
        questions_with_id[item.item_id] += 1
        if (number := questions_with_id[item.item_id]) > 1:
            item.item_id += f"#{number}"
        kept.append(item)
    if repeats := len(items) - len(kept):
        say(f"items.path {path}: {repeats:,} of {len(items):,} rows repeat a question, and each is asked only once")
    if shared := [item_id for item_id, count in questions_with_id.items() if count > 1]:
        say(f"items.path {path}: {len(shared):,} ids stand for several questions; the second is as in {shared[0]}#2")
    return kept
