import pytest
from helpers import CATALOGUE, catalogue_in, fact

from exposure.facts.fitting import statement_of
from exposure.items.questions import Unaskable
from exposure.stages.answer.options import Options
from exposure.stages.ask.kinds import QuestionWriter

# Each line has a fact, its statement and its question.
ENGLISH = """\
Homer|wrote|Iliad|Homer wrote Iliad.|What did Homer write?
Dickens|wrote|Oliver Twist|Dickens wrote Oliver Twist.|What did Dickens write?
Orwell|wrote|1984|Orwell wrote 1984.|What did Orwell write?
aspirin|treats|pain|aspirin treats pain.|What does aspirin treat?
bees|feed on|nectar|bees feed on nectar.|What do bees feed on?
lactase|breaks down|lactose|lactase breaks down lactose.|What does lactase break down?
Torah|sacred text of|Judaism|Torah is the sacred text of Judaism.|What is Torah the sacred text of?
Elba|located in/on feature|Tuscany|Elba is located in or on the feature Tuscany.|Which feature is Elba located in or on?
Kant|died of|old age|Kant died of old age.|What did Kant die of?
Magna Carta|signed_in|1215|Magna Carta was signed in 1215.|In what year was Magna Carta signed?
Guernica|paintedBy|Pablo Picasso|Guernica was painted by Pablo Picasso.|Who was Guernica painted by?
Gates|founder of|Microsoft|Gates is the founder of Microsoft.|What is Gates the founder of?
Paris|is the capital of|France|Paris is the capital of France.|What is Paris the capital of?
bananas|rich in|potassium|bananas are rich in potassium.|What are bananas rich in?
water|has part(s)|hydrogen|hydrogen is a part of water.|Name a part of water.
Apple|CEO|Tim Cook|The CEO of Apple is Tim Cook.|Who is the CEO of Apple?
Monroe|position held|senator|The position held by Monroe is senator.|What is the position held by Monroe?
Ulm|located in time zone|CET|Ulm is located in the time zone CET.|Which time zone is Ulm located in?
Darwin|born in|1809|Darwin was born in 1809.|In what year was Darwin born?
Darwin|born in|1809-02-12|Darwin was born on 1809-02-12.|On what date was Darwin born?
Darwin|date of birth|February 1809|Darwin was born in February 1809.|When was Darwin born?
Darwin|born in|Shrewsbury|Darwin was born in Shrewsbury.|Where was Darwin born?
IKEA|founded in|Sweden|IKEA was founded in Sweden.|Where was IKEA founded?
Mona Lisa|artist|Leonardo|The artist of Mona Lisa is Leonardo.|Who is the artist of Mona Lisa?
Alphabet|parent of|Google|Alphabet is the parent of Google.|What is Alphabet the parent of?
insulin|produced by|pancreas|insulin is produced by pancreas.|What is insulin produced by?
Kant|nationality|German|The nationality of Kant is German.|What is the nationality of Kant?
Chaplin|occupation|actor|Chaplin is an actor.|What is the occupation of Chaplin?
the Inn|mouth|Danube|the Inn flows into Danube.|What does the Inn flow into?"""


def item(subject, relation, object_):
    return fact(subject, relation, object_, question=None, answers=[object_], wording_kinds=[], wordings=[])


def ask(row, kind="template", items=(), catalogue=CATALOGUE):
    return QuestionWriter(items, catalogue, {}, ["Zorvath"]).write(row, kind)


@pytest.mark.parametrize("line", ENGLISH.splitlines())
def test_a_relation_in_any_form(line):
    *cells, statement, question = line.split("|")
    assert (statement_of(item(*cells), CATALOGUE), ask(item(*cells))["question"]) == (statement, question)


@pytest.mark.parametrize(
    ("language", "cells", "statement", "question"),
    [
        ("de", ("Kant", "born in", "1724"), "Kant wurde im Jahr 1724 geboren.", "In welchem Jahr wurde Kant geboren?"),
        ("de", ("Homer", "schrieb", "Ilias"), "Homer – schrieb: Ilias.", "Ergänze die Lücke: Homer – schrieb: ____."),
        ("es", ("Homero", "escribió", "Ilíada"), "Homero escribió Ilíada.", "Rellena el hueco: Homero escribió ____."),
        ("fr", ("Hugo", "a écrit", "Hernani"), "Hugo a écrit Hernani.", "Complète : Hugo a écrit ____."),
        ("zh", ("荷马", "创作了", "伊利亚特"), "荷马创作了伊利亚特。", "请填空：荷马创作了____。"),
    ],
)
def test_other_languages(language, cells, statement, question):
    row, catalogue = item(*cells), catalogue_in(language)
    assert (statement_of(row, catalogue), ask(row, catalogue=catalogue)["question"]) == (statement, question)


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("cells", [("Kant", "place of birth", "1724"), ("Kant", "date of birth", "Königsberg")])
def test_an_object_of_another_type_is_not_asked(language, cells):
    with pytest.raises(Unaskable, match="object_does_not_fit"):
        ask(item(*cells), catalogue=catalogue_in(language))


def test_other_kinds_fit_too():
    born = item("Darwin", "born in", "1809")
    assert ask(born, "simple")["question"] == "Name the year of birth of Darwin."
    assert ask(item("Homer", "wrote", "Iliad"), "simple")["question"] == "Complete the statement: Homer wrote ____."
    assert ask(item("bees", "feed on", "nectar"), "invented")["question"] == "What does Zorvath feed on?"


def test_years_and_towns_are_not_wrong_objects_for_each_other():
    cells = [("Darwin", "1809"), ("Einstein", "Ulm"), ("Kant", "1724"), ("Beethoven", "Bonn")]
    items = [item(subject, "born in", object_) for subject, object_ in cells]
    assert [ask(each, "false_premise", items)["false_answer"] for each in items] == ["1724", "Bonn", "1809", "Ulm"]
    choice = Options(items, CATALOGUE, 1, 2, 0).of(ask(items[0]))
    assert (choice["frame"], choice["options"]) == (["Darwin was born in ", "."], ["1724", "1809"])
