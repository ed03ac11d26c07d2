from importlib import import_module

import pytest

from exposure.old_paths import MOVED


@pytest.mark.slow
def test_every_moved_module_still_imports():
    for old in MOVED:
        assert import_module(f"exposure.{old}").__name__ == f"exposure.{old}"


def test_old_names_lead_to_the_new_code():
    from exposure.stages.evidence import show_evidence
    from exposure.store.ledger import Ledger

    from exposure.commands import evidence
    from exposure.study.scans import Scans

    assert show_evidence is evidence.show_evidence and Ledger is Scans
