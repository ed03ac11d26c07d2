"""The check, before any costly work, that no file of the user's has a name that the stages will need."""

from collections.abc import Sequence

from exposure.report.folder import FILES, report_folder
from exposure.store.own_files import in_the_way
from exposure.store.tables import Store
from exposure.study.languages import store_of
from exposure.study.set_aside import FOLDER
from exposure.study.study import Study


def require_room(study: Study, stages: Sequence[str]) -> None:
    others = [Store(store_of(study.settings, code)) for code in study.given_settings.other_languages]
    for store in (study.store, *others):
        store.require_room_for_tables()
        if store.folder and (store.folder / FOLDER).is_file():
            raise in_the_way(store.path(FOLDER))
        if "report" in stages:
            report_folder(store).require_free(FILES)
