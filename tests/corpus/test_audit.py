from dataclasses import replace

import pytest

from iikae.corpus.audit import Audit, audit
from iikae.corpus.boilerplate import find_boilerplate, strip_boilerplate
from iikae.corpus.document import Document


def ids(sets):
    return [[excerpt.id for excerpt in held] for held in sets]


def dressed(sample, form, labels=("配送",)):
    return [
        replace(d, text=form.format(text=d.text, id=d.id)) if d.label in labels else d
        for d in sample
    ]


def test_a_clean_corpus_raises_few_doubts(sample):
    found = audit(sample)
    assert (found.texts, found.imbalance, set(found.classes.values())) == (600, 1, {120})
    assert not found.exact_duplicates + found.near_duplicates + found.conflicts
    assert not found.boilerplate + found.giveaways + found.tiny_classes
    assert len(found.suspects) < 12
    assert Audit.model_validate_json(found.model_dump_json()) == found


def test_a_small_corpus_is_not_blamed_for_the_weakness_of_the_check(sample):
    assert len(audit(sample[:120]).suspects) < 3


def test_duplicates_and_conflicts(sample):
    first, second = [document for document in sample if len(document.text) > 40][:2]
    copies = [replace(first, id="same"), Document("near", second.text + "至急！", "その他")]
    found = audit([*sample, *copies])
    assert ids(found.exact_duplicates) == [[first.id, "same"]]
    assert ids(found.near_duplicates) == ids(found.conflicts) == [[second.id, "near"]]
    assert found.sentences[:3] == [
        "1 text occurs more than once.",
        "1 set of texts is nearly the same.",
        "1 set of duplicates has two labels or more.",
    ]


def test_a_wrong_label_is_found_even_when_it_was_copied(sample):
    wrong = Document("wrong", "パスワードを忘れてログインできません。アカウントの再設定を", "配送")
    found = audit([*sample, wrong, wrong, wrong])
    likelier = [s.likelier for s in found.suspects if s.id == "wrong"]
    assert likelier == ["アカウント"] * 3


def test_classes(sample):
    extras = [Document("a", "甲", "配送 "), Document("b", "乙")]
    found = audit([*sample, *extras])
    assert (found.imbalance, found.tiny_classes) == (120, ["配送 "])
    assert found.lookalike_labels == [["配送", "配送 "]]
    assert "1 text has no label." in found.sentences


@pytest.mark.parametrize("size", [0, 1, 3])
@pytest.mark.parametrize("label", [None, "a"])
def test_next_to_nothing(size, label):
    found = audit([Document(str(i), "同じ", label) for i in range(size)])
    assert (found.texts, len(found.exact_duplicates)) == (size, size // 3)


@pytest.mark.parametrize(
    ("form", "kind"),
    [
        ("{text}\n配送窓口より", "line"),
        ("受付 {id} 番\r\n{text}", "line"),
        ("【物流】{text}", "tag"),
        ("配送窓口からの転送です。{text}", "sentence"),
    ],
)
def test_boilerplate_is_found_and_stripped(sample, form, kind):
    documents = dressed(sample, form)
    [leak] = find_boilerplate(documents)
    assert (leak.kind, leak.label, leak.inside, leak.outside) == (kind, "配送", 120, 0)
    stripped = strip_boilerplate(documents)
    assert [d.text for d in stripped] == [d.text for d in sample]
    assert [d.unstripped or d.text for d in stripped] == [d.text for d in documents]


def test_stripping_ignores_the_label_and_leaves_no_text_empty(sample):
    extras = [Document("a", "【物流】届いた"), Document("b", "【物流】\n【物流】です", "支払い")]
    stripped = strip_boilerplate(
        [*dressed(sample, "【物流】{text}"), *extras, Document("c", "【物流】")]
    )
    assert [d.text for d in stripped[-3:]] == ["届いた", "です", "【物流】"]


def test_a_line_that_every_class_has_leaks_nothing(sample):
    assert not find_boilerplate(dressed(sample, "{text}\n以上", {d.label for d in sample}))


def test_copies_of_one_text_are_not_boilerplate(sample):
    assert not find_boilerplate([*sample, *[Document("", "一行目です\n二行目です", "配送")] * 20])


def test_a_word_that_names_its_class_is_reported_and_kept(sample):
    documents = dressed(sample, "S-MAXの{text}")
    found = audit(documents)
    assert [(leak.text, leak.label) for leak in found.giveaways] == [("S-MAX", "配送")]
    assert strip_boilerplate(documents) == documents
