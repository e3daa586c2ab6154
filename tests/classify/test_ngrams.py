import unicodedata

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from iikae.classify.ngrams import Vocabulary

LINE = st.text("あい亜𠮷ｱA \t\0\ud800😀", max_size=12)


def ngrams(text):
    marked = f"\x02{unicodedata.normalize('NFKC', text.strip())}\x03"
    return {marked[i : i + n] for n in range(1, 5) for i in range(len(marked) - n + 1)}


@given(st.lists(LINE, min_size=1, max_size=5), st.lists(LINE, max_size=5))
def test_texts_share_the_ngrams_that_plain_python_finds(known, others):
    vocabulary, learned = Vocabulary.learn(known, 10_000)
    shared = vocabulary.presence(others).astype(int) @ learned.astype(int).T
    assert len(vocabulary.hashes) == len(set().union(*map(ngrams, known)))
    assert shared.toarray().tolist() == [
        [len(ngrams(a) & ngrams(b)) for b in known] for a in others
    ]


def test_a_full_vocabulary_keeps_the_commonest_ngrams():
    vocabulary, _ = Vocabulary.learn(["猫", "猫", "犬"], 6)
    assert vocabulary.presence(["猫", "犬"]).sum(1).tolist() == [6, 2]


def test_a_title_is_a_view_of_its_own():
    _, rows = Vocabulary.learn(["速報\n本文", "速報\n別件", "別件\n速報"], 1000)
    shared = (rows.astype(int) @ rows.astype(int).T).toarray()
    assert shared[0, 1] > shared[0, 2]


def test_rows_do_not_depend_on_batches_or_line_endings():
    texts = [f"記事{number}\n" + "本文です。" * 4000 + str(number) for number in range(12)]
    vocabulary, together = Vocabulary.learn(texts, 10_000)
    apart = [vocabulary.presence([text.replace("\n", "\r\n")]).toarray() for text in texts]
    assert np.array_equal(together.toarray(), np.concatenate(apart))
