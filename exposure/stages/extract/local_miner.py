"""Mining in a language with a pack. The tagger and the relation model decide what English rules help to decide."""

from collections import Counter
from collections.abc import Sequence

from exposure.errors import ExposureError
from exposure.facts.catalogue import Catalogue
from exposure.facts.types import Entity
from exposure.identity import Identity, short_fingerprint
from exposure.language.packs import Language
from exposure.settings import Settings
from exposure.stages.extract import local_mining, votes
from exposure.stages.extract.gate import Sentence
from exposure.stages.extract.miner import Miner

# These stand in for the ranker's log-odds. A name between the two that could be the subject makes a pair less likely.
_ODDS, _OF_A_NAME_BETWEEN = -1.1, -2.0
_MOST_PAIRS = 32


def require_mining(settings: Settings, language: Language) -> None:
    if language.is_english:
        return
    language.require_pack("extract")
    if settings.tagger.engine == "fast":
        raise ExposureError(f"tagger=fast reads only English; leave it out with language={language.code}")
    if "patterns" in settings.extract.extractors:
        raise ExposureError(
            f"the extractor patterns reads only English; with language={language.code}, give "
            "extract.extractors=relation or llm"
        )


def miner_for(settings: Settings, catalogue: Catalogue) -> Miner:
    require_mining(settings, catalogue.language)
    return (Miner if catalogue.language.is_english else LocalMiner).resolve(settings, catalogue)


class LocalMiner(Miner):
    def gate(self) -> local_mining.LocalGate:  # type: ignore[override]
        return local_mining.LocalGate(self.catalogue, is_open=not self.settings.gate)

    def identity(self) -> Identity:
        language = self.catalogue.language
        return super().identity() | {"language": language.code, "language pack": short_fingerprint(self._pack())}

    def _pack(self) -> list[object]:
        language = self.catalogue.language
        return [
            language.identity(),
            language.pack("words").get("kinds"),
            [each.english for each in self.catalogue.mined()],
        ]

    def _proposals(
        self, sentence: Sentence, tagged: Sequence[Entity] | None, tally: Counter[str]
    ) -> list[votes.Proposal]:
        language = self.catalogue.language
        entities = local_mining.entities_of(sentence.text, tagged or (), language)
        found = [
            votes.Proposal(
                sentence.text, votes.Candidate(name, subject, object_), relation, _ODDS + _OF_A_NAME_BETWEEN * between
            )
            for name in sentence.relations
            for relation in [self.catalogue.relations[name]]
            for subject, object_, between in local_mining.cued_pairs(sentence.text, entities, relation, language)
        ]
        if len(found) > _MOST_PAIRS:
            tally["dropped_too_many_pairs"] += len(found) - _MOST_PAIRS
        return sorted(found, key=lambda each: -each.odds)[:_MOST_PAIRS]
