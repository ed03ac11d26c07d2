"""Turns a passage into the text that the model reads: the two names are hidden, and the markup is gone.

Hiding the names keeps the model from answering out of its own knowledge, which would favour famous facts.
"""

import html
import re

from exposure.models.relation.query import Query, Span

# Characters for private use stand for the two given mentions, and for other mentions of the same names.
SUBJECT, OBJECT, SUBJECT_AGAIN, OBJECT_AGAIN = "\ue010", "\ue011", "\ue012", "\ue013"
MARK = re.compile("[\ue010-\ue013]")

_BLOCK_TAG = r"</?(?:p|div|br|hr|li|[uod]l|d[td]|h[1-6]|table|t[rdh]|blockquote)\b[^<>]{0,300}>"
_MARKUP = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"<sup\b[^<>]{0,300}>.{0,200}?</sup>|<ref\b[^<>]{0,300}>.{0,300}?</ref>", ""),
        (_BLOCK_TAG, "\n\n"),
        (r"</?[A-Za-z][A-Za-z0-9]*(?:\s[^<>]{0,300})?/?>", ""),
        (r"\[(?:\^?\d[\d,– -]{0,10}|[a-z]|(?:note|nb) \d+|[a-z ]{1,20} needed|edit)\]|[¹²³⁰⁴-⁹†‡]", ""),
        (r"!?\[([^\[\]]{0,200})\]\((?:[^()\s]|\([^()\s]*\)){1,300}(?: \"[^\"]{0,100}\")?\)", r"\1"),
        (r"\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]|]{1,200})\]\]", r"\1"),
        (r"^ *#{1,6} +(.*)$", r"\1\n"),
        (r"^ *> ?", ""),
        (r"^ *[*+•] +", "- "),
        (r"[*`]+|(?<!\w)_+|_+(?!\w)", ""),
    )
]
_PLAIN = str.maketrans("’‘“”\xa0\t", "''\"\"  ", "\r\xad\u200b")
# A line this long that ends in mid-sentence was wrapped. A shorter one is a heading or an entry in a list.
_WRAPPED_LINE = 30
_SENTENCE_END = re.compile(r"[.!?:;。！？][\"')]?$")
_LIST_ENTRY = re.compile(r"[-|]|\w[.)] |[\w ]{1,20}: ")
_OPEN_ENDED = re.compile(r"(?:,|\b(?:in|of|at|on|by|to|for|from|the|an?|and|was|is))$")


def masked(query: Query) -> str:
    """The passage on one line, with a mark for each mention of the two names."""
    text = _marked(query)
    for pattern, replacement in _MARKUP:
        text = _without(pattern, replacement, text)
    text = _on_one_line(_unescaped(text).translate(_PLAIN))
    names = {mark: _name(query.passage, span) for mark, span in _roles(query, SUBJECT_AGAIN, OBJECT_AGAIN)}
    return _with_other_mentions_marked(text, names)


def _roles(query: Query, of_subject: str, of_object: str) -> list[tuple[str, Span]]:
    return [(of_subject, query.subject), (of_object, query.object)]


def _name(passage: str, span: Span) -> str:
    return " ".join(MARK.sub(" ", passage[span[0] : span[1]]).translate(_PLAIN).split())


def _marked(query: Query) -> str:
    (first, (start, end)), (second, (next_start, next_end)) = sorted(
        _roles(query, SUBJECT, OBJECT), key=lambda role: role[1]
    )
    query.check()
    text = MARK.sub(" ", query.passage)
    return text[:start] + first + text[end:next_start] + second + text[next_end:]


def _without(markup: re.Pattern[str], replacement: str, text: str) -> str:
    def replace(match: re.Match[str]) -> str:
        # Markup stays where a name would go with it, as with a name in the address of a link.
        plain = match.expand(replacement)
        return plain if MARK.findall(plain) == MARK.findall(match[0]) else match[0]

    return markup.sub(replace, text)


def _unescaped(text: str) -> str:
    return re.sub(r"&#?\w{1,10};", lambda entity: MARK.sub(" ", html.unescape(entity[0])), text)


def _on_one_line(text: str) -> str:
    """The tokenizer drops line breaks, so those that are layout become a bar."""
    parts, previous, after_a_blank = [], "", False
    for line in (" ".join(line.split()) for line in text.split("\n")):
        if line:
            runs_on = not previous or _SENTENCE_END.search(previous) or (not after_a_blank and _wraps(previous, line))
            parts += [line] if runs_on else ["|", line]
            previous = line
        after_a_blank = not line
    return " ".join(parts)


def _wraps(line: str, following: str) -> bool:
    if _LIST_ENTRY.match(following):
        return False
    return following[0].islower() or len(line) >= _WRAPPED_LINE or bool(_OPEN_ENDED.search(line))


def _with_other_mentions_marked(text: str, names: dict[str, str]) -> str:
    for mark, name in sorted(names.items(), key=lambda each: -len(each[1])):
        if name:
            # Scripts without spaces have no word boundaries, so only alphabets end a name.
            text = re.sub(rf"(?<![0-9A-Za-zÀ-ԯ]){re.escape(name)}(?![0-9A-Za-zÀ-ԯ])", mark, text)
    surnames = {mark: _surname(name) for mark, name in names.items()}
    if len(set(surnames.values())) > 1:
        for mark, surname in surnames.items():
            if surname:
                # Beside another capitalised word, the surname is part of somebody else's name.
                alone = rf"(\b[A-Z][\w.]*\w |\b[A-Z]\. )?\b{re.escape(surname)}\b(?! [A-Z])"
                text = re.sub(alone, lambda found, mark=mark: _marked_unless_named(found, mark), text)  # type: ignore[misc]
    return text


def _surname(name: str) -> str:
    words = name.split()
    return words[-1] if 2 <= len(words) <= 3 and all(word[0].isupper() for word in words) else ""


def _marked_unless_named(found: re.Match[str], mark: str) -> str:
    return found[0] if found[1] else mark
