"""Finds what each alias adds to a fact's counts, by pairing the names again with its occurrences left out.

Only documents that hold both of a fact's entities and an alias are looked at again, and no text is searched twice.
"""

import numpy as np
import pyarrow as pa

from exposure.arrays import Ints, expand, run_starts
from exposure.stages.count.names import Hits
from exposure.stages.count.pairs import Occurrences, Pairs, Reach, Side, counted
from exposure.stages.count.plan import OF_THE_NAME, Plan
from exposure.store.alias_counts import FORM_ROLES

_ALL = -1
"""In place of a role and of an alias, this stands for all of an item's aliases together."""
_ROLES = pa.array(["subject", "object", *FORM_ROLES])
_KEY, SUMS = ["item", "role", "alias"], ["documents", "added_so", "added_sro"]


class AliasCounts:
    def __init__(self, plan: Plan, window: int | None) -> None:
        self._plan, self._reach = plan, Reach.of(window, plan.language)
        self._rows = [np.zeros((len(_KEY) + len(SUMS), 0), np.int64)]

    def add(self, hits: Hits, found: Occurrences, pairs: Pairs) -> None:
        """`found` must hold no derived forms."""
        self._add_forms(hits, pairs)
        starts = self._plan.aliases.starts[:, found.item]
        has_aliases = (starts >= 0).any(axis=0)
        if not has_aliases.any():
            return
        sides = found.subjects, found.objects
        owners = [self._owners(hits, side, start) for side, start in zip(sides, starts, strict=True)]
        trials = _trials(sides, owners)
        pair, role, alias = trials

        # Each trial is a pair of its own, which has the occurrences of the real one less those that it leaves out.
        shortened = []
        for number, (side, owner) in enumerate(zip(sides, owners, strict=True)):
            copy, row = _copied(side, pair, found.size)
            is_this_alias = (role[copy.pair] == number) & (alias[copy.pair] == owner[row])
            is_left_out = np.where(role[copy.pair] == _ALL, owner[row] != OF_THE_NAME, is_this_alias)
            shortened.append(_without_orphaned_surnames(copy.where(~is_left_out), hits, found.size, len(pair)))
        cues = _copied(found.cues, pair, found.size)[0]
        without = counted(shortened[0], shortened[1], cues, hits, found.size, self._reach, len(pair))

        so, sro = np.zeros((2, len(found.item)), np.int64)
        so[pairs.number], sro[pairs.number] = pairs.is_exact, pairs.has_cue
        is_single, added_so, added_sro = role != _ALL, so[pair] - without[0], sro[pair] - without[1]
        self._keep(np.array([found.item[pair], role, alias, so[pair] * is_single, added_so, added_sro]))
        # The row for all aliases has every counted document, so that a reader can tell whether a shard is missing.
        items = found.item[has_aliases]
        self._keep(np.array(np.broadcast_arrays(items, _ALL, _ALL, so[has_aliases], 0, 0)))

    def _add_forms(self, hits: Hits, pairs: Pairs) -> None:
        """A document beyond `lexical_so` is put down to the forms in its best passage."""
        for role, best in enumerate((pairs.subject_hits[:, 0], pairs.object_hits[:, 0]), len(FORM_ROLES)):
            rows = ~pairs.is_exact & (hits.looseness[best] > 0)
            form = len(self._plan.aliases.texts) + hits.name[best[rows]]
            self._keep(np.array(np.broadcast_arrays(pairs.item[rows], role, form, 1, 0, 0)))

    def counts(self) -> pa.Table:
        """Returns this task's rows of `alias_counts`."""
        rows = pa.table(list(np.concatenate(self._rows, axis=1)), names=[*_KEY, *SUMS])
        rows = rows.group_by(_KEY, use_threads=False).aggregate([(name, "sum") for name in SUMS])
        item, role, alias = (rows[name].to_numpy() for name in _KEY)
        texts = pa.chunked_array([self._plan.aliases.texts, self._plan.forms.texts])
        return pa.table(
            {
                "item_id": self._plan.item_ids.take(item),
                "role": _ROLES.take(pa.array(role, mask=role == _ALL)),
                "alias": texts.take(pa.array(alias, mask=role == _ALL)),
            }
            | {name: rows[f"{name}_sum"] for name in SUMS}
        )

    def _keep(self, rows: Ints) -> None:
        self._rows.append(rows[:, rows[len(_KEY) :].any(axis=0)])

    def _owners(self, hits: Hits, side: Side, starts: Ints) -> Ints:
        """Returns the alias behind each occurrence. A bare surname comes from the main name."""
        known = (starts[side.pair] >= 0) & hits.in_full[side.hit]
        owners = np.full(len(side.hit), OF_THE_NAME)
        owners[known] = self._plan.aliases.owners[(starts[side.pair] + hits.name[side.hit])[known]]
        return owners


def _trials(sides: tuple[Side, Side], owners: list[Ints]) -> Ints:
    """Lists what to leave out of which pair: each alias that occurs in it, and then all of them at once.

    Returns three rows, with the pair, the role and the alias of each trial.
    """
    trials = []
    for role, (side, owner) in enumerate(zip(sides, owners, strict=True)):
        size = int(owner.max(initial=0)) + 1
        pair, alias = np.divmod(np.unique((side.pair * size + owner)[owner >= 0]), size)
        trials.append(np.broadcast_arrays(pair, role, alias))
    by_an_alias = [side.pair[owner != OF_THE_NAME] for side, owner in zip(sides, owners, strict=True)]
    trials.append(np.broadcast_arrays(np.unique(np.concatenate(by_an_alias)), _ALL, _ALL))
    return np.concatenate(trials, axis=1)


def _copied(side: Side, pairs: Ints, size: int) -> tuple[Side, Ints]:
    """Gives each trial the occurrences of its pair. Also returns the row that each has in `side`."""
    trial, row = expand(np.searchsorted(side.pair, pairs), np.searchsorted(side.pair, pairs, side="right"))
    shift = (trial - side.pair[row]) * size
    return Side(trial, side.hit[row], side.start[row] + shift, side.end[row] + shift), row


def _without_orphaned_surnames(side: Side, hits: Hits, size: int, trials: int) -> Side:
    """A bare surname counts only after the person was named in full, which the alias alone may have done."""
    in_full = hits.in_full[side.hit]
    named = side.where(in_full)
    first = run_starts(named.pair)
    named_by = np.full(trials, trials * size)
    named_by[named.pair[first]] = named.end[first]
    return side.where(in_full | (side.start >= named_by[side.pair]))
