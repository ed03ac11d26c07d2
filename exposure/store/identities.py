"""The settings behind each identity, kept so that a user can be told why work is done again."""

import json
from collections.abc import Iterable, Mapping

from exposure.progress import say
from exposure.store.tables import Store, one_of

Description = Mapping[str, object]
"""What went into an identity, under names that a user knows. Most of them are config keys."""

VERIFIER_OF_FACTS, VERIFIER_OF_QUESTIONS = "verifier of facts", "verifier of questions"
JUDGE, PARAPHRASER, READER_OF_REPLIES = "judge", "paraphraser", "reader of replies"

_MOST_DIFFERENCES = 6


class Identities:
    """A role says what an identity is for, such as "count" or "verifier of facts"."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def note(self, role: str, descriptions: Mapping[str, Description]) -> None:
        """Stores the descriptions, by identity, that are not stored yet."""
        known = self.described(role)
        rows = [
            {"role": role, "identity": identity, "settings": json.dumps(description)}
            for identity, description in descriptions.items()
            if identity not in known
        ]
        if rows:
            self._store.append("identities", rows)

    def described(self, role: str) -> dict[str, Description]:
        rows = self._store.read("identities", where=one_of("role", [role])).to_pylist()
        return {row["identity"]: json.loads(row["settings"]) for row in rows}

    def use(self, stage: str, role: str, identity: str, description: Description) -> None:
        """Makes this the one identity in use for its role, and says how it differs from the one before."""
        mine = one_of("role", [role])
        rows = {row["identity"]: row for row in self._store.read("identities", where=mine).to_pylist()}
        before = next((row for row in rows.values() if row["in_use"]), None)
        if before and before["identity"] == identity:
            return
        if before:
            changes = "; ".join(differences(json.loads(before["settings"]), description))
            say(f"{stage}: the work of the last {role} is set aside, because {changes or 'its identity changed'}")
        rows[identity] = {"role": role, "identity": identity, "settings": json.dumps(description)}
        self._store.replace("identities", [row | {"in_use": name == identity} for name, row in rows.items()], mine)

    def replaced(self, roles: Iterable[str]) -> dict[str, str]:
        """The identities that were in use for these roles and no longer are, each with what has changed since."""
        rows = self._store.read("identities", where=one_of("role", roles)).to_pylist()
        in_use = {row["role"]: row for row in rows if row["in_use"]}
        needed = {row["identity"] for row in in_use.values()}
        return {
            row["identity"]: "; ".join(
                differences(json.loads(row["settings"]), json.loads(in_use[row["role"]]["settings"]))
            )
            for row in rows
            if row["identity"] not in needed
        }


def differences(before: Description, now: Description) -> list[str]:
    """One phrase, with both values, for each key that differs."""
    shared = [key for key in now if key in before and shown(before[key]) != shown(now[key])]
    # Another engine or verifier brings keys of its own, which would bury the one key that the user changed.
    keys = shared or [key for key in {**now, **before} if shown(before.get(key)) != shown(now.get(key))]
    phrases = [f"{key} was {shown(before.get(key))} and is now {shown(now.get(key))}" for key in keys]
    if len(phrases) > _MOST_DIFFERENCES:
        phrases[_MOST_DIFFERENCES:] = [f"{len(phrases) - _MOST_DIFFERENCES} more keys differ"]
    return phrases


def shown(value: object) -> str:
    """Writes a value as it would be typed on the command line."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(shown, value))}]"
    return value if isinstance(value, str) and value else json.dumps(value, sort_keys=True)
