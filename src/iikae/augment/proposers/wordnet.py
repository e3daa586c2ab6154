"""Synonyms from the Japanese WordNet."""

import gzip
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path

from iikae.augment.parts import Candidate
from iikae.augment.proposers.lexical import Entry
from iikae.errors import InputError

# A row of the Open Multilingual Wordnet has jpn:lemma before the word, and one of wnjpn-ok.tab has
# its source after it. Other rows of the former, such as jpn:def, hold sentences.
_ROW = re.compile(r"^(\d{8}-[nvasr])\t(?:(?:jpn:)?lemma\t)?(?!jpn:)([^\t\r\n]+)", re.MULTILINE)
_KINDS = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}


class WordNet:
    def __init__(self, rows: Iterable[tuple[str, str]], top: int | None) -> None:
        members, synsets = defaultdict(list), defaultdict(list)
        for synset, written in rows:
            word = written.removesuffix("+する")
            members[synset].append(word)
            synsets[word].append(synset)
        self._members, self._synsets = _without_repeats(members), _without_repeats(synsets)
        self._top = top
        self._cached = cache(self._synonyms)

    def related(self, entries: Sequence[Entry]) -> list[list[Candidate]]:
        return list(map(self._cached, entries))

    def _synonyms(self, entry: Entry) -> list[Candidate]:
        """A synonym's score is the share of the word's senses that it has too."""
        for spelling in entry.spellings:
            known = self._synsets.get(spelling, ())
            if senses := [synset for synset in known if _KINDS[synset[-1]] == entry.kind]:
                break
        shared = Counter(word for sense in senses for word in self._members[sense])
        for spelling in entry.spellings:
            del shared[spelling]
        return [Candidate(word, n / len(senses)) for word, n in shared.most_common(self._top)]


def _without_repeats(lists: dict[str, list[str]]) -> dict[str, tuple[str, ...]]:
    """Unlike lists, tuples of strings cost the garbage collector no time."""
    return {key: tuple(dict.fromkeys(values)) for key, values in lists.items()}


def load_wordnet(path: Path, top: int | None) -> WordNet:
    return _load(path, path.stat().st_mtime_ns, top)


@lru_cache(maxsize=2)
def _load(path: Path, _modified: int, top: int | None) -> WordNet:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8-sig"
        ) as file:
            rows = _ROW.findall(file.read())
    except (OSError, EOFError, UnicodeError, zlib.error):
        rows = []
    if not rows:
        raise InputError(
            f"{path} is not a Japanese WordNet table: give wnjpn-ok.tab or the Open Multilingual "
            "Wordnet's wn-data-jpn.tab, plain or gzipped"
        )
    return WordNet(rows, top)
