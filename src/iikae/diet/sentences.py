"""What was really said in a speech, sentence by sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from iikae.japanese.sentences import Span, bracket_spans, sentence_spans

_LINE = re.compile(r"[^\r\n]+")
# ○山田委員, ○森（夏）委員 or ○議長（山田太郎君）, then a space.
_SPEAKER_MARK = re.compile(r"[○◯](?![○◯])(?:[^\s（。]|（[^（）]*）)+(?:\s|$)")
_RULE = re.compile(r"\s*[―─━—…－-]{3}[―─━—…－◇◆・\s-]*")
_SET_APART = re.compile(r"\s{3}")
# How the stenographers' notes in round brackets end. Other round brackets are the speaker's.
_NOTE_ENDING = re.compile(
    r"(?:[（(、」](?:拍手|笑声|笑い声|続)|者[あ多][りし]|[者、]多く|と呼ぶ|騒然|聴取不能"
    r"|を示す|資料(?:提示|映写))[）)]\Z"
)
_LONGEST_ENDING = 8


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    """Code point offsets into the speech as the minutes have it, marks and notes included."""
    text: str


def spoken_sentences(speech: str) -> list[Sentence]:
    """Split a speech, leaving out speaker marks, stage directions and others' heckling."""
    offsets: list[int] = []
    position = 0
    for start, end in [*sorted(_unspoken(speech)), (len(speech), len(speech))]:
        offsets.extend(range(position, start))
        position = max(position, end)
    spoken = "".join(speech[offset] for offset in offsets)
    return [
        Sentence(offsets[start], offsets[end - 1] + 1, spoken[start:end])
        for start, end in sentence_spans(spoken)
        if any(map(str.isalnum, spoken[start:end]))
    ]


def starts_with_speaker(text: str) -> bool:
    """Whether a text opens as a speech in the minutes does."""
    return bool(_SPEAKER_MARK.match(text))


def _unspoken(speech: str) -> Iterator[Span]:
    after_rule = False
    for line in _LINE.finditer(speech):
        after_rule = after_rule or bool(_RULE.fullmatch(line[0]))
        if mark := _SPEAKER_MARK.match(line[0]):
            yield line.start(), line.start() + mark.end()
        elif (after_rule or _SET_APART.match(line[0])) and "。" not in line[0]:
            yield line.span()  # A rule, a time of day, a name list or a document's title.
    for start, end in bracket_spans(speech):
        if speech[start] == "〔" or _NOTE_ENDING.search(
            speech, max(start, end - _LONGEST_ENDING), end
        ):
            yield start, end
