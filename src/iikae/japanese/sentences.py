"""Sentence boundaries, as code point offsets into the untouched text."""

import re
from collections import Counter
from collections.abc import Iterator

Span = tuple[int, int]

_OPENERS = "（(「｢『〔［[【《〈“"
_CLOSERS = "）)」｣』〕］]】》〉”"
# Writers mix the two widths of a bracket, as in （注).
_KINDS = dict(zip(_OPENERS + _CLOSERS, "((「「『〔[[【《〈“" * 2, strict=True))
_BRACKET = re.compile(f"[{re.escape(_OPENERS + _CLOSERS)}]")
_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_STOPS = "。｡．！？!?"
_ALNUM = "[0-9A-Za-z０-９Ａ-Ｚａ-ｚ]"
_ENDING = re.compile(
    # The marks inside ３．５ or a URL end nothing.
    rf"(?!(?<={_ALNUM})．{_ALNUM}|(?<=[!-~])[?!][0-9A-Za-z])"
    rf"[{_STOPS}][{_STOPS}{re.escape(_CLOSERS)}]*"
)
_ITEM_NUMBER = re.compile(r"\s*\d+．")
# What shows that a question or a quotation is only a part of its sentence.
_QUOTED = re.compile(r"[、，,]|と(?!ころ|にかく|ても|りあえず|りわけ)|って|など|なんて")
_PARTICLE = "[のはがをにもやかだ]|で(?!も|は、)"
_GOVERNED = re.compile(f"{_QUOTED.pattern}|{_PARTICLE}|[{_STOPS}]|こ[うれの]|そう")


def sentence_spans(text: str) -> list[Span]:
    """Find each sentence, without the white space around it, in time linear in the text.

    A line break always ends a sentence. A full stop inside a pair of brackets or quotation
    marks does not, and a bracket with no partner on its line is an ordinary character.
    """
    spans = []
    for line in _LINE.finditer(text):
        start = line.start()
        for end in [*(line.start() + end for end in _boundaries(line[0])), line.end()]:
            piece = text[start:end]
            if sentence := piece.strip():
                start += len(piece) - len(piece.lstrip())
                spans.append((start, start + len(sentence)))
            start = end
    return spans


def bracket_spans(text: str) -> list[Span]:
    """Find each pair of brackets or quotation marks, nested ones too, in order of opening."""
    ends: dict[int, int | None] = {}
    waiting: list[int] = []
    waiting_kinds: Counter[str] = Counter()
    for bracket in _BRACKET.finditer(text):
        kind = _KINDS[bracket[0]]
        if bracket[0] in _OPENERS:
            ends[bracket.start()] = None
            waiting.append(bracket.start())
            waiting_kinds[kind] += 1
            continue
        while waiting_kinds[kind]:  # Openers of other kinds on the way were never closed.
            start = waiting.pop()
            waiting_kinds[_KINDS[text[start]]] -= 1
            if _KINDS[text[start]] == kind:
                ends[start] = bracket.end()
                break
    return [(start, end) for start, end in ends.items() if end is not None]


def _boundaries(line: str) -> Iterator[int]:
    number = _ITEM_NUMBER.match(line)
    position = sentence_start = number.end() if number else 0
    for opening, closing in [*bracket_spans(line), (len(line), len(line))]:
        if opening < position:
            continue
        for ending in _ENDING.finditer(line, position, opening):
            if ending[0][-1] in "。｡．" or not _QUOTED.match(line, ending.end()):
                yield ending.end()
                position = sentence_start = ending.end()
        opens_sentence = position == sentence_start and not line[position:opening].strip()
        position = closing
        # 「行きます。」 is a sentence of its own, unless something like と言った follows.
        closes_with_stop = closing > opening and line[closing - 2] in _STOPS
        if opens_sentence and closes_with_stop and not _GOVERNED.match(line, closing):
            yield closing
            sentence_start = closing
