from exposure.commands.validate import score_extraction


def mention(subject, name, object_, **texts):
    row = {"subject": subject, "property": name, "object": object_, "fact_id": subject + name + object_}
    return row | {"subject_text": subject, "object_text": object_} | texts


GOLD = [
    (["Ada", "A. Lovelace"], "P19", ["The Hague"], True),
    (["Tom"], "P19", ["Leeds"], True),
    (["Anne"], "P19", ["Rome"], False),
    (["Tom"], "P40", ["Ada"], True),
    (["Ada"], "P569", ["Dec. 10, 1815"], True),
]
FOUND = [
    mention("ADA", "P19", "Hague"),
    mention("A Lovelace", "P20", "Hague"),
    mention("Ada", "P22", "Tom"),
    mention("Ada", "P569", "10 December 1815", object_text="Dec 10 1815"),
    mention("Ada", "P106", "writer"),
]


def test_precision_is_pooled_and_recall_is_averaged_over_properties():
    result = score_extraction([(GOLD, FOUND)] * 2)
    assert (result["precision"]["n"], result["precision"]["value"]) == (8, 2 / 4)
    assert result["recall"]["value"] == (1 / 2 + 1 + 1) / 3
    assert result["properties"]["P50"]["recall"]["value"] is None


def test_by_the_facts_names_alone_a_date_in_another_spelling_is_wrong():
    assert score_extraction([(GOLD, FOUND)] * 2, as_written=False)["precision"]["value"] == 1 / 4
