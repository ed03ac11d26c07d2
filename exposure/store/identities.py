"""The table `identities`, which keeps the values behind each key, so that a user can be told why work is done again."""

import json
from collections.abc import Iterable, Mapping

from exposure.identity import Identity
from exposure.progress import say
from exposure.store.tables import Store, one_of

JUDGE, PARAPHRASER, READER_OF_REPLIES = "judge", "paraphraser", "reader of replies"


class Identities:
    """The stored identities, by role. A role says what an identity is for, such as "count" or "verifier of facts"."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def note(self, role: str, identities: Mapping[str, Mapping[str, object]]) -> None:
        """Stores the values behind those of these keys that are not stored yet."""
        known = self.noted(role)
        rows = [
            {"role": role, "identity": key, "settings": json.dumps(values)}
            for key, values in identities.items()
            if key not in known
        ]
        if rows:
            self._store.append("identities", rows)

    def noted(self, role: str) -> dict[str, Identity]:
        rows = self._store.read("identities", where=one_of("role", [role])).to_pylist()
        return {row["identity"]: Identity(json.loads(row["settings"])) for row in rows}

    def use(self, stage: str, role: str, identity: Identity) -> None:
        """Makes this the one identity in use for its role, and says how it differs from the one before."""
        mine = one_of("role", [role])
        rows = {row["identity"]: row for row in self._store.read("identities", where=mine).to_pylist()}
        before = next((row for row in rows.values() if row["in_use"]), None)
        if before and before["identity"] == identity.key:
            return
        if before:
            changes = "; ".join(identity.changes_since(json.loads(before["settings"])))
            say(f"{stage}: the work of the last {role} is set aside, because {changes or 'its identity changed'}")
        rows[identity.key] = {"role": role, "identity": identity.key, "settings": json.dumps(identity)}
        self._store.replace("identities", [row | {"in_use": key == identity.key} for key, row in rows.items()], mine)

    def replaced(self, roles: Iterable[str]) -> dict[str, str]:
        """The keys that were in use for these roles and no longer are, each with what has changed since."""
        rows = self._store.read("identities", where=one_of("role", roles)).to_pylist()
        in_use = {row["role"]: Identity(json.loads(row["settings"])) for row in rows if row["in_use"]}
        needed = {row["identity"] for row in rows if row["in_use"]}
        return {
            row["identity"]: "; ".join(in_use[row["role"]].changes_since(json.loads(row["settings"])))
            for row in rows
            if row["identity"] not in needed
        }
