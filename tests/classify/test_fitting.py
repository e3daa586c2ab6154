from iikae.classify.fitting import MOST_UNLABELLED, examples_of, fit_documents
from iikae.config.recipe import Recipe
from iikae.corpus.document import Document


def row(text, source, method, group=None):
    return Document(text, text, "a", group or source, {"source_id": source, "method": method})


def test_variants_follow_their_source_into_its_group():
    examples = examples_of(
        [
            row("値段が高い", "1", "eda"),
            row("価格が高い", "1", "none", group="田中"),
            row("配送が遅い", "2", "none", group="田中"),
            row("原文は消された", "3", "eda"),
            row("元の文は削除済み", "3", "eda"),
        ]
    )
    assert examples.original == [False, True, True, True, False]
    first, *_, last = examples.sources
    assert first != last
    assert examples.sources == [first] * 3 + [last] * 2


def test_a_column_that_happens_to_be_called_source_id_makes_no_variants():
    documents = [Document(str(n), f"文{n}", "a", row={"source_id": "0"}) for n in range(3)]
    assert examples_of(documents).original == [True] * 3


def test_a_long_stream_of_unlabelled_texts_is_sampled():
    documents = [Document("1", "猫", "a"), Document("2", "犬", "b")]
    for stream, kept in ((["猫", "鳥", "鳥"], 1), (map(str, range(10_000)), MOST_UNLABELLED)):
        _, provenance = fit_documents(documents, Recipe(recipe="linear"), seed=0, unlabelled=stream)
        assert provenance["unlabelled"] == kept
