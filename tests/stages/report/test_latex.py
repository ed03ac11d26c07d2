import re

from hypothesis import given
from hypothesis import strategies as st

from exposure.stages.report.tables import Table, escaped


def test_users_text_stays_text():
    assert escaped("a_b & 5% \\input{x}\n$y^2$ #1 --z") == (
        r"a\_b \& 5\% \textbackslash{}input\{x\} \$y\textasciicircum{}2\$ \#1 -{}-z"
    )


@given(st.text("\\{}&%$#_^~<>|[]*`-'\n\x00 aé"))
def test_no_special_sign_is_left_bare(text):
    rest = re.sub(r"\\text[a-z]+\{\}|\\[&%$#_{}]|\{[\[\]*]?\}", "", escaped(text))
    assert set(rest) <= set("-' aé")


def test_a_table_has_its_figures_and_no_column_without_data():
    change, nothing = {"n": 9, "value": -0.1, "low": -0.2, "high": 0.05}, {"n": 0, "value": None}
    row = {"model": "[a]-b", "difference": change, "chance": nothing}
    lines = Table("t", "Title", [row]).as_latex().decode().splitlines()
    assert lines[1:6:2] == [
        r"\begin{tabular}{lr}",
        r"model & difference \\",
        r"{[}a{]}-b & $-$10.0 points ($-$20.0 to +5.0) \\",
    ]
