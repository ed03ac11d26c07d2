import os
import subprocess
import sys
import unicodedata
from datetime import date

import pyarrow as pa
import pytest
from helpers import count, documents_of, fact, plan_for
from hypothesis import given
from hypothesis import strategies as st

from exposure.language import dates
from exposure.language.packs import language_of
from exposure.language.scripts import folded_words, word_count
from exposure.stages.count.folding import FoldedBatch
from exposure.stages.count.phrases import words_of_texts
from exposure.stages.count.projection import Projection
from exposure.stages.count.queries import make_queries


def found(language, name, text):
    """The words that count as the name itself in the text, or None."""
    passages = count([fact(name, "country", "Zzz")], [f"{text} - Zzz"], language=language)[1]
    exact = [row for row in passages if row["looseness"] is None]
    return next((row["passage"][row["subject_start"] : row["subject_end"]] for row in exact), None)


@pytest.mark.parametrize(
    ("language", "name", "text", "words"),
    [
        ("zh", "左瓦斯", "作家左瓦斯出生于乌尔梅", "左瓦斯"),
        ("en", "左瓦斯", "作家左瓦斯出生于乌尔梅", "左瓦斯"),
        ("zh", "乌尔梅", "他生於烏爾梅。", "烏爾梅"),
        ("zh", "烏爾梅", "他生于乌尔梅。", "乌尔梅"),
        ("zh", "Quill", "作家Quill出生", "Quill"),
        ("zh", "Quill 2", "作家Ｑｕｉｌｌ　２出生", "Ｑｕｉｌｌ　２"),
        ("zh", "阿达·奎尔", "是阿达‧奎尔的", "阿达‧奎尔"),
        ("zh", "左瓦斯", "作家左瓦\n斯出生", "左瓦\n斯"),
        ("zh", "左瓦斯", "作家&#24038;瓦斯出生", "&#24038;瓦斯"),
        ("zh", "《红楼梦》", "读「红楼梦」时", "红楼梦"),
        ("zh", "𠮷田", "与𠮷田说", "𠮷田"),
        ("zh", "1879-03-14", "生于1879年3月14日。", "1879年3月14日"),
        ("zh", "1879-03-14", "生于 1879 年 3 月 14 日。", "1879 年 3 月 14 日"),
        ("ja", "ウルメリ", "作家はウルメリで生まれた", "ウルメリ"),
        ("ja", "ゾルバス", "作家ｿﾞﾙﾊﾞｽは", "ｿﾞﾙﾊﾞｽ"),
        ("ja", "山田 太郎", "作家の山田太郎は", "山田太郎"),
        ("ja", "エイダ・クイル", "エイダ＝クイルは", "エイダ＝クイル"),
        ("th", "อุลเมรี", "นักเขียนเกิดที่อุลเมรีในปี", "อุลเมรี"),
        ("th", "1879-03-14", "เกิด 14 มีนาคม พ.ศ. 2422", "14 มีนาคม พ.ศ. 2422"),
        ("ko", "울메리", "그는 울메리에서 태어났다", "울메리"),
        ("ko", "Quill", "작가 Quill은", "Quill"),
        ("fr", "Ulmery", "le maire d’Ulmery", "Ulmery"),
        ("fr", "États-Unis", "aux Etats-Unis", "Etats-Unis"),
        ("fr", "La Rochelle", "près de la Rochelle", "la Rochelle"),
        ("fr", "1879-03-01", "né le 1er mars 1879", "1er mars 1879"),
        ("es", "1879-03-14", "el 14 de marzo de 1879", "14 de marzo de 1879"),
        ("de", "Quill", "Quills Geburtsort", "Quill"),
        ("de", "Quill", "QUILLS GEBURTSORT", "QUILL"),
        ("de", "Großhaus", "in GROSSHAUS", "GROSSHAUS"),
        ("de", "14. März 1879", "am 14.03.1879 in", "14.03.1879"),
        ("tr", "İzmir", "İZMİR'DE", "İZMİR"),
        ("tr", "Iğdır", "IĞDIR", "IĞDIR"),
        ("el", "Αθήνα", "στην ΑΘΗΝΑ", "ΑΘΗΝΑ"),
        ("ru", "Тула", "родился в Туле", "Туле"),
        ("ru", "Орёл", "город Оре́л", "Оре́л"),
        ("ar", "دمشق", "ولد بدمشق", "بدمشق"),
        ("ar", "القاهرة", "ذهب للقاهرة", "للقاهرة"),
        ("hi", "राम", "वह राम है", "राम"),
        ("sw", "Ulmery", "alizaliwa Ulmery", "Ulmery"),
    ],
)
def test_spellings_that_match(language, name, text, words):
    assert found(language, name, text) == words


@pytest.mark.parametrize(
    ("language", "name", "text"),
    [
        ("zh", "左瓦斯", "向左。瓦斯很多"),
        ("zh", "左瓦斯", "左瓦新"),
        ("zh", "Ulmery", "在Ulmeryville出生"),
        ("zh", "1879-03-04", "生于1879年3月14日"),
        ("ja", "ロン", "ロンドンで"),
        ("ja", "ゾルバス", "ソルハスは"),
        ("th", "ลาว", "มีลาวาไหล"),
        ("th", "กา", "บนเกาะ"),
        ("th", "สม", "นายสมิธ"),
        ("ko", "서울", "서울대학교"),
        ("fr", "Ulmery", "à Ulmeryville"),
        ("fr", "Quill", "les Quills"),
        ("en", "Quill", "the Quills"),
        ("en", "Gauß", "Gauss"),
        ("de", "Ulmery", "in Ulmeryville"),
        ("de", "Quill", "die Quillstraße"),
        ("de", "UN", "MIT UNS"),
        ("de", "Essen", "wir essen"),
        ("tr", "Irmak", "İRMAK"),
        ("tr", "Sirin", "SIRIN"),
        ("ru", "Тула", "Тул"),
        ("ru", "Тула", "Тулуза"),
        ("hi", "राम", "वह रामा है"),
    ],
)
def test_spellings_that_do_not_match(language, name, text):
    assert found(language, name, text) is None


@pytest.mark.parametrize(
    ("language", "name", "later", "counts"),
    [
        ("de", "Ada Quill", "Der Physiker Quill lebte in Ulmery.", True),
        ("de", "Ada Quill", "Quills Haus steht in Ulmery.", True),
        ("de", "Ada Quill", "Maria Quill lebte in Ulmery.", False),
        ("ru", "Ада Квилл", "Потом Квилл жила в Ulmery.", True),
        ("zh", "阿达·奎尔", "后来奎尔住在Ulmery。", True),
        ("zh", "阿达·奎尔", "后来玛丽·奎尔住在Ulmery。", False),
    ],
)
def test_a_surname_counts_after_the_full_name(language, name, later, counts):
    text = f"{name}. {'- ' * 700}{later}"
    assert bool(count([fact(name, "place of birth", "Ulmery")], [text], language=language)[0]) == counts


def test_the_window_and_the_passages_hold_as_much_in_chinese():
    facts = [fact("左瓦斯", "place of birth", "乌尔梅")]
    texts = [f"{'文' * 900}左瓦斯{'字' * gap}乌尔梅{'文' * 900}" for gap in (360, 361, 2)]
    counts, passages = count(facts, texts, language="zh")
    assert list(counts.values()) == [(2, 0)]
    close = next(row for row in passages if row["row"] == 2)
    assert len(close["passage"]) == 2 * 75 + 8 and word_count(close["context"]) == 200


def test_cues_are_the_packs_and_a_language_without_them_has_no_sro_count():
    texts = ["Quill wurde in Ulmery geboren.", "Quill was born in Ulmery."]
    facts = [fact("Quill", "P19", "Ulmery")]
    assert list(count(facts, texts, language="de")[0].values()) == [(2, 1)]
    assert list(count(facts, texts, language="nl")[0].values()) == [(2, None)]
    assert plan_for(facts, "nl")[1]["lacks_cues"].to_pylist() == [True]
    worded = [fact("Quill", "P19", "Ulmery", templates=["[X] werd geboren in [Y]."])]
    assert list(count(worded, texts, language="nl")[0].values()) == [(2, 1)]


def test_a_fact_without_a_name_is_not_searched_for():
    facts = [fact("Quill", "P19", "Ulmery", lacks_a_name=True)]
    assert count(facts, ["Quill, Ulmery"], language="de")[0] == {}
    assert plan_for(facts, "de")[1]["subject_key"].to_pylist() == [None]


@pytest.mark.slow  # It loads the word frequencies of a dozen languages.
@pytest.mark.parametrize(
    ("language", "question", "answer", "answering", "other"),
    [
        ("de", "Welcher Maler gestaltete die Kathedralen?", "Quill", "Quills Gestaltung der Kathedrale", "Quill isst"),
        ("fr", "Où l'écrivain Zorvath est-il né ?", "Ulmery", "Zorvath, un écrivain d’Ulmery", "Zorvath à Ulmeryville"),
        ("zh", "作家左瓦斯出生在哪里？", "乌尔梅", "作家左瓦斯出生於烏爾梅。", "乌尔梅今天下雨。"),
        ("ja", "作家ゾルバスはどこで生まれましたか", "ウルメリ", "作家ゾルバスはウルメリで生まれた", "ウルメリは雨だ"),
        ("th", "นักเขียนซอร์วาสเกิดที่ไหน", "อุลเมรี", "นักเขียนซอร์วาสเกิดที่อุลเมรีในปีนั้น", "วันนี้อุลเมรีฝนตก"),
        (
            "ko",
            "작가 조르바스는 어디에서 태어났습니까?",
            "울메리",
            "작가 조르바스가 울메리에서 태어났다",
            "울메리에 비가 온다",
        ),
        ("ru", "Где родился писатель Зорват?", "Ульмер", "Писателя Зорвата родили в Ульмере", "В Ульмере дождь"),
        ("tr", "Yazar Zorvat hangi binayı yaptırdı?", "kilise", "Yazarımız Zorvat kiliseyi yaptırmış", "Kilise eski"),
        ("ar", "أين ولد الكاتب زورفات؟", "دمشق", "ولد كاتبنا زورفات بدمشق", "تمطر في دمشق"),
        ("hi", "लेखक ज़ोरवत का जन्म कहाँ हुआ?", "दिल्ली", "लेखक ज़ोरवत का जन्म दिल्ली में हुआ", "दिल्ली में बारिश"),
        ("vi", "Nhà văn Zorvat sinh ở đâu?", "Hà Nội", "Nhà văn Zorvat sinh tại Hà Nội", "Hà Nội mưa"),
        ("sw", "Mwandishi Zorvat alizaliwa wapi?", "Ulmery", "Mwandishi Zorvat alizaliwa Ulmery", "Ulmery ni mji"),
    ],
)
def test_questions_are_projected(language, question, answer, answering, other):
    items = pa.table({"item_id": ["q"], "question": [question], "answers": [[answer]]})
    projection = Projection(make_queries(items, language_of(language))[0], 3, 3, 0)
    projection.add(documents_of([other, answering]))
    assert [row for table in projection.passages() for row in table["row"].to_pylist()] == [1]


@given(
    st.dates(date(1000, 1, 1), date(2099, 12, 31)),
    st.sampled_from(["de", "es", "fr", "zh", "ja", "ru", "tr", "hu", "ar", "ko"]),
)
def test_every_spelling_of_a_day_is_read_as_that_day(day, code):
    language = language_of(code)
    written = dates.spellings(day.isoformat(), language)
    assert len(written) > 1 and {dates.parse(each, language) for each in written} == {day}


_PIECES = [*"aZ9_ .\0\n&é\u0301ßİﬁ左𠮷アーｿﾞเกาิ울\u1100\u1161Ｑ😀\xad", "&amp;", "&#24038;", "&eacute;", "&#95;"]


@given(
    st.lists(st.lists(st.sampled_from(_PIECES) | st.characters(codec="utf-8"), max_size=12).map("".join), max_size=4)
)
def test_the_compiled_splitter_agrees_with_the_plain_one(texts):
    batch = FoldedBatch(pa.array(texts, pa.large_string()), with_letters=True)
    words, expected = batch.words, [folded_words(text) for text in texts]
    spelled = [
        "".join(map(chr, words.letters[a:b])) for a, b in zip(words.letter_edges, words.letter_edges[1:], strict=False)
    ]
    assert [spelled[a:b] for a, b in zip(words.edges, words.edges[1:], strict=False)] == expected
    spans = [batch.raw[a:b].decode() for a, b in zip(words.start, words.end, strict=True)]
    assert [folded_words(each) for each in spans] == [[each] for each in spelled]
    assert list(words_of_texts(texts).hash) == list(words.hash)
    assert list(batch.code_points(words.start)) == [len(batch.raw[:start].decode()) for start in words.start]


def test_decomposed_text_has_the_same_words():
    text = "Dvořák 서울 ゾルバス Việt"
    assert folded_words(unicodedata.normalize("NFD", text)) == folded_words(text)


@pytest.mark.slow
def test_the_compiled_loops_keep_within_their_arrays(tmp_path):
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    chosen = ["-k", "splitter or spellings or projected", "-p", "no:cacheprovider"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", __file__, *chosen], env=checked, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
