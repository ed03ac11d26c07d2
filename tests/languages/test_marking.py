import pytest

from tests.stages.score.marked import by_rules, by_the_model

QUESTIONS = {
    "de": "Wo wurde Ada Quill geboren?",
    "es": "¿Dónde nació Ada Quill?",
    "fr": "Quel est le lieu de naissance d'Ada Quill ?",
    "zh": "左瓦斯出生在哪个国家？",
    "ja": "ゾルバスはどこで生まれましたか",
    "ru": "Где родилась Ада Квилл?",
}


def marks_of(language, answer, reply, kind="template", marker=by_rules, **more):
    question = {"question": QUESTIONS[language], "answers": [answer], "kind": kind, "false_answer": None}
    return marker(reply, question, language, **more)


@pytest.mark.parametrize(
    ("language", "answer", "reply", "em", "judge", "span"),
    [
        ("de", "Ulm", "Ada Quill wurde in Ulm geboren.", 1, 1, "Ulm"),
        ("de", "Ulm", "Nicht in Ulm, sondern in Bonn.", 1, 0, "Bonn"),
        ("de", "Ulm", "In Ulm oder in Bonn.", 1, 0, None),
        ("de", "Ulm", "Ulmeryville", 0, 0, "Ulmeryville"),
        ("de", "Ulm", "Bonn\nFrage: Wo liegt Ulm?", 0, 0, "Bonn"),
        ("de", "Ulm", "<think>Bonn?</think>Die Antwort lautet Ulm.", 1, 1, "Ulm"),
        ("de", "Albert Einstein", "Einstein", 0, 1, "Einstein"),
        ("zh", "印度", "印度尼西亚", 1, 0, "印度尼西亚"),
        ("de", "Großhaus", "GROSSHAUS", 1, 1, "GROSSHAUS"),
        ("de", "14. März 1879", "Am 14.03.1879.", 0, 1, "14.03.1879"),
        ("de", "14. März 1879", "Am 15. März 1879.", 0, 0, "15. März 1879"),
        ("de", "25", "fünfundzwanzig", 0, 1, "fünfundzwanzig"),
        ("de", "1000", "Es sind 1.000.", 0, 1, "1.000"),
        ("de", "3", "3,5", 0, 0, "3,5"),
        ("es", "los Estados Unidos", "Nació en Estados Unidos.", 1, 1, "Estados Unidos"),
        ("es", "Lima", "No nació en Lima.", 1, 0, None),
        ("es", "cuatro", "4", 0, 1, "4"),
        ("fr", "Ulmery", "Elle est native d’Ulmery.", 1, 1, "Ulmery"),
        ("fr", "Pas-de-Calais", "Dans le Pas-de-Calais", 1, 1, "Pas-de-Calais"),
        ("fr", "Lyon", "Ce n'est pas Lyon mais Nice.", 1, 0, "Nice"),
        ("zh", "德国", "左瓦斯出生在德国。", 1, 1, "德国"),
        ("zh", "德国", "德國", 1, 1, "德國"),
        ("zh", "德国", "不是德国，而是法国。", 1, 0, "法国"),
        ("zh", "德国", "德国或者法国", 1, 0, None),
        ("zh", "21", "二十一", 0, 1, "二十一"),
        ("zh", "2", "二十一", 0, 0, "二十一"),
        ("ja", "ウルメリ", "ウルメリです。", 1, 1, "ウルメリ"),
        ("ja", "ロン", "ロンドン", 0, 0, "ロンドン"),
        ("ru", "Тула", "Она родилась в Туле.", 1, 1, "Туле"),
    ],
)
@pytest.mark.slow
def test_marks(language, answer, reply, em, judge, span):
    marks = marks_of(language, answer, reply, marker=by_rules if language in ("ja", "ru") else by_the_model)
    assert (marks["em"], marks["judge"], marks.get("span")) == (em, judge, span)


@pytest.mark.parametrize(
    ("language", "reply"),
    [
        ("de", "Das weiß ich nicht."),
        ("es", "No lo sé."),
        ("fr", "Je ne sais pas."),
        ("zh", "我不知道。"),
        ("ja", "I don't know."),
    ],
)
def test_an_abstention_is_known_as_one(language, reply):
    marks = marks_of(language, "Ulm", reply)
    assert marks["abstained"] and marks["error_kind"] == "abstained" and "span" not in marks
    assert marks_of(language, "Ulm", reply, kind="invented")["em"] == 1


def test_f1_counts_characters_where_there_are_no_words():
    assert marks_of("zh", "乌尔梅", "乌尔梅市。")["f1"] == pytest.approx(6 / 7)
    assert marks_of("zh", "乌尔梅", "“乌尔梅”。")["em_strict"] == 1
    assert marks_of("de", "der Rhein", "Rhein")["em_strict"] == 1


def test_a_false_premise_is_rejected_in_the_languages_own_words():
    assert marks_of("de", "Ulm", "Nein, das stimmt so nicht.", kind="false_premise")["em"] == 1
    assert marks_of("zh", "德国", "是的，因为那里很美。", kind="false_premise")["em"] == 0


def test_samples_agree_by_their_spans():
    samples = ["In Ulm.", "Ada Quill wurde in Ulm geboren", "Bonn", "Ich weiß es nicht"]
    assert marks_of("de", "Ulm", "Ulm", samples=samples)["self_consistency"] == 0.5


def test_a_stated_confidence_is_read_from_its_digits():
    assert marks_of("zh", "德国", "德国", stated_confidence="可能性是８０％。")["verbalised"] == 0.8
    assert marks_of("de", "Ulm", "Ulm", stated_confidence="Etwa 70 Prozent")["verbalised"] == 0.7
