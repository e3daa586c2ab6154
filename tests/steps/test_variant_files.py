from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iikae import InputError, Variant
from iikae.augment.edits import splice
from iikae.config.augment import Amount
from iikae.corpus.document import Document
from iikae.steps.corpus import Dataset
from iikae.steps.variant_files import _difference, limited, read_variants

CORPUS = [Document("a", "価格が高い。", "値段"), Document("b", "届かない。", "配送")]


def table(tmp_path, content):
    (path := tmp_path / "variants.csv").write_text(content, encoding="utf-8")
    return str(path)


def test_variants_find_their_sources(tmp_path):
    file = table(tmp_path, "source_id,text\na,価格が高い。\na,値段が高い。\n")
    [variant], others = read_variants(file, CORPUS)
    assert (variant.edits[0].old, variant.edits[0].new, others) == ("価格", "値段", [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("source_id,text\nz,文\n", "'z' of row 1 is no id"),
        ("source_id,text,label\na,文,配送\n", "labelled '配送'"),
        ("text\n文\n", "no column 'source_id'"),
        ("source_id,text\nb,届かない。\n", "no text that differs"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_variants(table(tmp_path, content), CORPUS)


@given(st.text("ab", max_size=6), st.text("ab", max_size=6))
def test_the_difference_rebuilds_the_variant(old, new):
    assert splice(old, [_difference(old, new)]).text == new


def test_a_file_gets_no_more_than_the_other_arms():
    given = [[Variant("文", ())] * count for count in (5, 0, 2)]
    assert list(map(len, limited(given, Amount(variants=3), 0))) == [3, 0, 2]
    assert list(map(len, limited(given, Amount(total=5), 0))) == [3, 0, 2]


@pytest.mark.parametrize("amount", ["augment.variants=2", "augment.total=7"])
def test_a_file_arm_never_trains_on_a_held_out_text_or_its_variant(project, amount, monkeypatch):
    from iikae.classify import recipes

    project.without_models()
    project.run(["corpus"])
    corpus = Dataset.model_validate(project.output("corpus"))
    split, documents = corpus.splits[0], corpus.documents
    tested, trained = documents[split.test[0]], documents[split.train[0]]
    lines = [f"{tested.id},秘密", f"{trained.id},{tested.text}", f"{trained.id},言い換え"]
    Path("mine.csv").write_text("\n".join(["source_id,text", *lines]), encoding="utf-8")
    project.set("augment.arms.mine.file=mine.csv", amount)
    seen, train = [], recipes.train
    monkeypatch.setattr(recipes, "train", lambda *a, **k: seen.append(a[1]) or train(*a, **k))
    project.run()
    _, copy, mine = seen[:3]
    assert len(mine) == len(copy)
    assert set(mine.texts) - set(copy.texts) == {"言い換え"}
