"""The table of methods. Each loads only the libraries and files that it needs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from iikae.augment import resources
from iikae.augment.composition import Composition, Method
from iikae.augment.controls import Control
from iikae.augment.eda import Eda
from iikae.augment.filters import not_a_noun, partly_the_original
from iikae.augment.parts import Candidate, Proposer, Target, at_random
from iikae.augment.proposers.lexical import Lexical, Lexicon, inflected
from iikae.augment.proposers.wordnet import load_wordnet
from iikae.augment.targets import inflectable, nouns_and_verbs
from iikae.config.augment import MethodParams

PAPER1_TOP = 5
PAPER2_TOP = 10


def build(params: MethodParams) -> Method:
    resources.check(params)
    method = _METHODS[params.method](params)
    if params.vocabulary and isinstance(method, Composition):
        return _in_vocabulary(method, params.vocabulary)
    return method


def _contextual(params: MethodParams) -> Method:
    from iikae.augment.proposers.contextual import contextual

    return contextual(params)


def cross_bert(params: MethodParams) -> Composition:
    from iikae.augment.reader import reader
    from iikae.augment.tfidf import TfidfNouns

    nouns = TfidfNouns(reader(params.proposing_models[0]))
    return Composition(
        params=params.model_copy(update={"synonyms": params.synonyms or 1}),
        targets=nouns.targets,
        proposer=_masked_lm(params, PAPER1_TOP, masked=True),
        filters=(not_a_noun, partly_the_original),
        fit=nouns.fit,
        ranking=nouns,
    )


def _random_places(params: MethodParams, *, masked: bool) -> Composition:
    proposer = _masked_lm(params, PAPER2_TOP, masked=masked)
    return Composition(params=params, targets=nouns_and_verbs, proposer=proposer, pick=at_random)


def _wordnet(params: MethodParams) -> Composition:
    top = params.top or (None if params.vocabulary else PAPER2_TOP)
    return _lexical(params, load_wordnet(resources.wordnet_file(params), top))


def _vectors(params: MethodParams) -> Composition:
    from iikae.augment.proposers.vectors import load_vectors

    return _lexical(params, load_vectors(resources.vectors_file(params), params.top or PAPER2_TOP))


def _eda(params: MethodParams) -> Eda:
    synonyms = _wordnet(params)
    return Eda(_in_vocabulary(synonyms, params.vocabulary) if params.vocabulary else synonyms)


def _masked_lm(params: MethodParams, top: int, *, masked: bool) -> Proposer:
    from iikae.augment.proposers.masked_lm import USUAL_WINDOW, MaskedLM
    from iikae.augment.reader import reader

    readers = [reader(name) for name in params.proposing_models]
    return MaskedLM(readers, params.top or top, params.window or USUAL_WINDOW, masked)


def _lexical(params: MethodParams, lexicon: Lexicon) -> Composition:
    return Composition(
        params=params,
        targets=inflectable if params.inflect else nouns_and_verbs,
        proposer=Lexical(lexicon),
        adapt=inflected if params.inflect else None,
        pick=at_random,
    )


def _in_vocabulary(method: Composition, model: str) -> Composition:
    from iikae.augment.reader import reader

    holds = reader(model).holds

    def outside(_target: Target, candidate: Candidate) -> str | None:
        return None if holds(candidate.text) else "is not in the vocabulary"

    return replace(method, filters=(*method.filters, outside))


_METHODS: dict[str, Callable[[MethodParams], Method]] = {
    "contextual": _contextual,
    "cross-bert": cross_bert,
    "masked": partial(_random_places, masked=True),
    "unmasked": partial(_random_places, masked=False),
    "electra": partial(_random_places, masked=True),
    "wordnet": _wordnet,
    "vectors": _vectors,
    "eda": _eda,
    "copy": lambda _: Control(copies=True),
    "none": lambda _: Control(copies=False),
}
