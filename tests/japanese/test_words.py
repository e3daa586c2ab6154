from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from iikae.errors import InputError
from iikae.japanese.script import is_japanese, kanji_of
from iikae.japanese.words import words

SKIPPED = " \t\n\v\0"


def test_fields():
    verb = words("趣旨がわかりません")[2]
    assert (verb.start, verb.end, verb.surface) == (3, 6, "わかり")
    assert (verb.pos, verb.lemma, verb.base) == ("動詞", "分かる", "わかる")
    assert (verb.ctype, verb.cform, verb.reading) == ("五段-ラ行", "連用形-一般", "ワカル")


def test_a_loanword_has_no_gloss_in_its_lemma():
    assert words("テレビ")[0].lemma == "テレビ"


def test_an_unknown_word_is_its_own_lemma():
    (word,) = words("iikae")
    assert (word.lemma, word.base, word.known) == ("iikae", "iikae", False)


@given(st.text(st.characters() | st.sampled_from('価格が高い。 \t\r\n\0,"*\ud800𠮷ｶﾞ😀')))
@example("前\0後")
@example("EOS")
@example(" " * 70_000 + "末尾")
@example("あ" * 5000 + "。" + "価格" * 3000)
def test_words_cover_all_but_the_spaces(text):
    end = 0
    for word in [*words(text), None]:
        gap = text[end : word.start if word else None]
        assert all(c in SKIPPED or "\ud800" <= c <= "\udfff" for c in gap)
        if word:
            assert word.start >= end
            assert text[word.start : word.end] == word.surface != ""
            end = word.end


def test_threads_do_not_disturb_each_other():
    texts = ["価格が高い。" * 50, "本を読んだ。" * 50] * 20
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(words, texts)) == [words(text) for text in texts]


def test_a_bad_user_dictionary_is_the_users_mistake(tmp_path):
    (tmp_path / "user.dic").write_text("not a dictionary")
    with pytest.raises(InputError, match="user dictionary"):
        words("価格", tmp_path / "user.dic")


def test_scripts():
    assert is_japanese("𠮷野家のｶﾀｶﾅー々")
    assert not is_japanese("Ｊ１")
    assert kanji_of("取り組む") == {"取", "組"}
