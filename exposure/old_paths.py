"""Keeps the import paths of earlier releases working, without leaving a stub at each of them."""

from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each old module, and the modules that now hold what it had.
MOVED = {
    "stages.candidates": ["study.candidates"],
    "stages.cases": ["stages.report.cases"],
    "stages.consulting": ["study.reply_cache"],
    "stages.coverage": ["stages.count.item_scans"],
    "stages.doctor": ["commands.doctor"],
    "stages.estimate": ["commands.scan_cost"],
    "stages.evidence": ["commands.evidence"],
    "stages.export": ["commands.export"],
    "stages.exposures": ["study.exposures", "stages.verify"],
    "stages.facts": ["stages.extract.facts"],
    "stages.fetch": ["commands.fetch"],
    "stages.findings": ["stages.report.findings"],
    "stages.items": ["study.items", "stages.count.sampling"],
    "stages.plan": ["commands.plan"],
    "stages.qrels": ["study.qrels"],
    "stages.rivals": ["stages.verify.rivals"],
    "stages.sampling": ["stages.count.sampling"],
    "stages.search": ["stages.count.search"],
    "stages.study": ["study.study"],
    "stages.support": ["stages.verify.support"],
    "stages.upkeep": ["commands.status", "commands.compact"],
    "stages.verdicts": ["stages.verify.verdicts", "stages.verify.judges"],
    "store.ledger": ["study.scans"],
    "store.records": ["study.records"],
    "validation": [],
    "validation.audit": ["commands.audit"],
    "validation.audit_sample": ["commands.audit_sample"],
    "validation.judge": ["commands.validate.judge"],
    "validation.relations": ["commands.validate.relations"],
    "validation.support": ["commands.validate.support"],
    "validation.trial": ["commands.validate.trial"],
}
_RENAMED = {"Coverage": "ItemScans", "Ledger": "Scans", "Pass": "Scan"}


class OldPaths:
    """An import hook that builds each module of `MOVED` from its successors when it is first imported."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        package, _, old = name.partition(".")
        if package != "exposure" or old not in MOVED:
            return None
        return ModuleSpec(name, self, is_package=not MOVED[old])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        names = vars(module)
        for successor in MOVED[module.__name__.partition(".")[2]]:
            found = vars(import_module(f"exposure.{successor}"))
            names.update({name: value for name, value in found.items() if not name.startswith("__")})
        names.update({old: names[new] for old, new in _RENAMED.items() if new in names})
