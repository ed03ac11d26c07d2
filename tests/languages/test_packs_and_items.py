import gzip

import pytest
from helpers import catalogue_in, fact, write_lines

from exposure.cli import load_settings
from exposure.errors import ExposureError
from exposure.items.files import read_items
from exposure.items.questions import Unaskable
from exposure.language.answers import pattern
from exposure.language.names import searched_aliases
from exposure.language.packs import language_of, limits_of, packs
from exposure.models.prompts import make_prompt
from exposure.models.relation.query import locate_pair
from exposure.resources import CONF
from exposure.stages.ask.kinds import QuestionWriter
from exposure.stages.count.language_check import are_in_another_script, other_language_of
from exposure.stages.other_languages import settings_of_other
from exposure.stages.pipeline import run_stage
from exposure.store.study import for_its_language

PACKS = [code for code in packs() if code != "en"]
GERMAN = "Die Stadt liegt an einem großen Fluss, und viele Menschen fahren jeden Tag mit dem Zug zur Arbeit."
ENGLISH = "The town lies on a large river, and many of its people go to work by train every day."
CHINESE = "这座城市位于一条大河旁边，很多人每天坐火车去上班。"


def item(subject, relation, object_, **more):
    return fact(subject, relation, object_, question=None, answers=[object_], wording_kinds=[], wordings=[]) | more


@pytest.mark.parametrize("code", PACKS)
def test_a_pack_is_complete(code):
    catalogue, language = catalogue_in(code), language_of(code)
    assert all(catalogue.speaks(each) and each.english and each.cues for each in catalogue.relations.values())
    assert set(language_of("en").pack("more_relations")) <= set(catalogue.relations)
    assert set(language_of("en").pack("questions")) | {"gap", "named"} <= set(language.pack("questions"))
    # These files turn on rules whose code holds English words.
    assert not any(map(language.has, ("grammar", "wording", "confidence", "kinds", "countries")))
    for name in language.pack("words")["patterns"]:
        assert not pattern(name, language=language).search("")
    fields = dict.fromkeys(("examples", "passages", "passage", "question", "answer", "reasoning", "option"), "?")
    for name in language.pack("prompts"):
        assert make_prompt(f"{code}.{name}", **fields) != make_prompt(name, **fields)


def test_every_listed_language_has_a_code_and_valid_traits():
    for folder in (CONF / "languages").iterdir():
        language = language_of(folder.name)
        assert language.name and language.traits.model_fields_set


@pytest.mark.parametrize(
    ("code", "kind", "question"),
    [
        ("de", "template", "Wer ist der Vater von Ada Quill?"),
        ("de", "two_hop", "Wo wurde der Vater von Ada Quill geboren?"),
        ("es", "reverse", "¿Cómo se llama un hijo o una hija de Ben Noel?"),
        ("fr", "template", "Qui est le père d'Ada Quill ?"),
        ("fr", "two_hop", "Quel est le lieu de naissance du père d'Ada Quill ?"),
        ("zh", "simple", "请说出Ada Quill的父亲。"),
    ],
)
def test_questions_are_in_the_language(code, kind, question):
    items = [item("Ada Quill", "P22", "Ben Noel"), item("Ben Noel", "P19", "Ulmery")]
    assert QuestionWriter(items, catalogue_in(code), {}, []).write(items[0], kind)["question"] == question


@pytest.mark.parametrize(
    ("code", "more", "reason"),
    [
        ("nl", {}, "no_wording"),
        ("de", {"lacks_a_name": True}, "no_name"),
        ("de", {"relation": "P9", "templates": ["[X] has [Y].@en"]}, "no_wording"),
    ],
)
def test_what_a_language_lacks_is_not_asked_in_english(code, more, reason):
    row = item("Ada Quill", "P19", "Ulmery") | more
    with pytest.raises(Unaskable, match=reason):
        QuestionWriter([row], catalogue_in(code), {}, []).write(row, "template")


@pytest.fixture
def read(tmp_path):
    def read(code, facts, names, **more):
        files = write_lines(tmp_path / "P19.jsonl", facts), write_lines(tmp_path / "names.jsonl", names)
        return read_items(str(files[0]), catalogue_in(code), aliases=str(files[1]), **more)

    return read


BEAR = [
    {"sub_id": "Q1", "sub_label": "Zorvas", "obj_id": "Q2", "obj_label": "Ulmery"},
    {"sub_id": "Q3", "sub_label": "Ada Quill", "obj_id": "Q2", "obj_label": "Ulmery"},
]


def test_a_benchmarks_facts_take_their_names_from_the_table(read):
    names = [
        {"id": "Q1", "label": "左瓦斯", "aliases": []},
        {"id": "Q2", "label": None, "aliases": ["Ulm.", "烏爾梅", "乌尔梅"]},
    ]
    named, unnamed = read("zh", BEAR, names)
    assert (named.item_id, named.subject, named.object, named.lacks_a_name) == ("P19-Q1-Q2", "左瓦斯", "乌尔梅", None)
    assert "Ulmery" not in named.answers and unnamed.lacks_a_name and unnamed.subject == "Ada Quill"


def test_one_table_may_hold_several_languages(read):
    names = [
        {"id": id_, "language": code, "label": label, "aliases": []}
        for id_, code, label in (("Q1", "mul", "Zorvas"), ("Q2", "deu_Latn", "Ulmerich"), ("Q2", "fr-CA", "Ulmerie"))
    ]
    assert [read(code, BEAR, names)[0].object for code in ("de", "fr")] == ["Ulmerich", "Ulmerie"]
    with pytest.raises(ExposureError, match="line 1: the language 'German' is no code"):
        read("de", BEAR, [names[0] | {"language": "German"}])


def test_a_plain_file_is_in_the_studys_language_unless_the_table_shows_otherwise(read):
    facts = [{"subject": "Zorvas", "subject_id": "Q1", "relation": "P569", "object": "1879-03-14"}]
    (own,) = read("de", facts, [{"id": "Q1", "label": "Zorvas", "aliases": ["Sorwas"]}])
    (english,) = read("zh", facts, [{"id": "Q1", "label": "左瓦斯", "aliases": []}])
    (told,) = read("zh", facts, [{"id": "Q1", "label": "左瓦斯", "aliases": []}], language="zh")
    assert (own.subject, own.subject_aliases, own.object) == ("Zorvas", ["Sorwas"], "14. März 1879")
    assert (english.subject, english.object, english.item_id) == ("左瓦斯", "1879年3月14日", own.item_id)
    assert (told.subject, told.subject_aliases) == ("Zorvas", ["左瓦斯"])


@pytest.mark.slow  # It loads the detector's model.
@pytest.mark.parametrize(
    ("texts", "code", "other"),
    [
        ([CHINESE], "en", "zh"),
        ([GERMAN], "en", "de"),
        ([ENGLISH], "de", "en"),
        ([GERMAN, ENGLISH], "de", None),
        ([ENGLISH], "en", None),
        (["Ada, Ulm"], "de", None),
    ],
)
def test_another_language_is_noticed(texts, code, other):
    assert other_language_of(texts, language_of(code)) is (other and language_of(other))


def test_names_in_another_script_are_noticed():
    assert are_in_another_script(["Ulm", "Bonn"], language_of("zh")) and are_in_another_script(
        ["乌尔梅"], language_of("en")
    )
    assert not are_in_another_script(["Ulm", "ウルメリ", "1879"], language_of("ja"))


def test_a_function_word_of_the_language_is_no_alias():
    assert list(searched_aliases("Ada Quill", ["sie", "Quill"], "Ulm", language_of("de"))) == ["Quill"]
    father = item("Ada Quill", "father", "Tom Quill", subject_aliases=["sie", "Ada"])
    question = QuestionWriter([father], catalogue_in("de"), {}, []).write(father, "reverse")
    assert question["answers"] == ["Ada Quill", "Ada"]


def test_what_a_language_lacks_is_said():
    assert limits_of(language_of("de")) == []
    assert [each[:22] for each in limits_of(language_of("ru"))] == ["Russian inflects names", "Russian has no languag"]


@pytest.mark.parametrize(("code", "hint"), [("xx", ""), ("German", "did you mean de"), ("zh-CN", "did you mean zh")])
def test_an_unknown_code_lists_what_there_is(code, hint):
    with pytest.raises(ExposureError, match=f"no ISO 639-1 code.*{hint}.*packs for de, en, .* ja, "):
        load_settings([f"language={code}"])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (["language=no"], "extract needs a language pack, and Norwegian .* packs for de, en, "),
        (["language=de", "tagger=fast"], "tagger=fast reads only English"),
        (["other_languages.de.corpus=x"], "other_languages needs items.path"),
        (["items.path=x", "other_languages.de.corpus=x"], "no names in German"),
    ],
)
def test_a_run_that_cannot_work_stops_before_it_writes(tmp_path, keys, message):
    corpus = write_lines(tmp_path / "corpus.jsonl", [{"text": GERMAN}])
    keys = [each.replace("=x", f"={write_lines(tmp_path / 'P19.jsonl', BEAR)}") for each in keys]
    with pytest.raises(ExposureError, match=message):
        run_stage("run", load_settings([f"store={tmp_path / 'store'}", f"corpus.path={corpus}", *keys]))
    assert not (tmp_path / "store" / "stages").exists()


def test_english_defaults_give_way_and_choices_stay():
    given = load_settings(["language=fr", "other_languages.en.corpus=x", "verify.questions=reader"])
    french, english = for_its_language(given), for_its_language(settings_of_other(given, "en"))
    assert (french.tagger.engine, french.verify.questions, french.answer.prompts) == ("multilingual", "reader", "fr")
    assert (english.tagger.engine, english.verify.questions, english.answer.prompts) == (
        "transformers",
        "reader",
        "default",
    )
    chosen = for_its_language(load_settings(["language=fr", "answer.prompts=en", "tagger.name=mine/ner"]))
    assert (chosen.tagger.name, chosen.answer.prompts) == ("mine/ner", "en")


def test_items_may_be_compressed(tmp_path):
    plain = write_lines(tmp_path / "P19.jsonl", BEAR)
    (tmp_path / "packed").mkdir()
    (tmp_path / "packed" / "P19.jsonl.gz").write_bytes(gzip.compress(plain.read_bytes()))
    assert read_items(str(tmp_path / "packed"), catalogue_in("en")) == read_items(str(plain), catalogue_in("en"))


def test_labelled_passages_without_spaces_have_their_names_found():
    assert locate_pair("作家Quill出生于乌尔梅。", ["Quill"], ["乌尔梅"]) == ((2, 7), (10, 13))
    assert locate_pair("Quillon出生于乌尔梅。", ["Quill"], ["乌尔梅"]) is None
