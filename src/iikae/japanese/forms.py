"""The form that the following words demand of a verb or an adjective."""

from iikae.japanese.words import Word

_TE_AND_TA = frozenset("てでただちじとど")
_VERB_FORMS = {"終止形": "plain", "連体形": "plain", "仮定形": "ba", "命令形": "command"}
_NEGATIVES = {"ない": "nai", "ず": "zu", "せる": "causative", "させる": "causative"}
_AFTER_ATTRIBUTIVE = frozenset({"の", "様"})
_AFTER_BARE = frozenset({"です", "だろう", "でしょう", "か", "らしい", "みたい", "なら"})
_AFTER_STEM = frozenset({"さ", "そう", "過ぎる", "過ぎ"})


def verb_form(verb: Word, after: Word) -> str | None:
    """None where another verb could not safely follow suit, as in a compound verb."""
    shape = verb.cform.partition("-")[0]
    adjacent = after.start == verb.end
    if shape == "未然形":
        if not adjacent:
            return None
        if after.lemma in ("れる", "られる"):
            # 食べられる may be passive or potential, so only another 一段 verb says the same.
            return "passive" if after.lemma == "れる" else "ambiguous"
        return _NEGATIVES.get(after.lemma)
    if shape == "連用形":
        if adjacent and after.lemma in ("て", "た", "たり", "てる", "ちゃう", "とく"):
            return "te" if after.surface[0] in _TE_AND_TA else None
        if verb.cform != "連用形-一般":
            return None
        if after.subpos == "読点":
            return "pause"
        if verb.lemma == "為る" and after.pos == "名詞":
            return "run-on"
        joins_freely = after.lemma in ("ます", "たい", "ながら", "つつ", "そう", "易い", "難い")
        return "masu" if adjacent and joins_freely else None
    if shape == "意志推量形":
        return "volitional" if verb.surface.endswith("う") else None
    return _VERB_FORMS.get(shape) if "音便" not in verb.cform else None


def na_adjective_form(after: Word, later: Word) -> tuple[str, str]:
    """The form of a な adjective, and the part of the copula that belongs to it."""
    if after.lemma in _AFTER_STEM:
        return "stem", ""
    if after.surface in _AFTER_BARE:
        return "bare", ""
    forms = {"な": "attributive", "だ": "plain", "だっ": "past", "に": "adverbial"}
    if after.surface == "で" and later.subpos == "読点":
        return "te", "で"
    if after.pos == "助動詞" and after.surface in forms and later.surface != "です":
        return forms[after.surface], after.surface
    return "fixed", ""


def i_adjective_form(word: Word, after: Word, later: Word) -> tuple[str, str] | None:
    """The form of an い adjective, and the following て if that belongs to it."""
    if word.ctype != "形容詞" or not word.surface.startswith(word.base[:-1]):
        return None
    match word.surface[len(word.base) - 1 :]:
        case "い":
            form = _form_of_plain(after)
        case "く" if after.surface == "て":
            form = "te"
        case "く" if after.lemma in ("無い", "ない"):
            form = "negative"
        case "く" if after.subpos == "読点":
            form = "pause"
        case "く" if after.pos not in ("助詞", "助動詞") and after.lemma != "有る":
            form = "adverbial"
        case "かっ":
            form = "past"
        case "けれ":
            form = "ba"
        case "" if after.lemma in _AFTER_STEM:
            form = "stem"
        case _:
            return None
    if _is_restricted_to_i(form, after, later):
        return "fixed", ""
    return form, "て" if form == "te" else ""


def _form_of_plain(after: Word) -> str:
    """高い is 高価な before a noun, 高価 before です, and otherwise 高価だ."""
    if after.surface in _AFTER_BARE:
        return "bare"
    is_noun = after.pos in ("名詞", "代名詞", "接頭辞", "接尾辞", "形状詞", "記号")
    return "attributive" if is_noun or after.lemma in _AFTER_ATTRIBUTIVE else "plain"


def _is_restricted_to_i(form: str, after: Word, later: Word) -> bool:
    """Endings such as 高かったです and 高くても, which a な adjective cannot take as they are."""
    if form == "past":
        return later.lemma == "です"
    if form == "te":
        return later.pos in ("助詞", "助動詞") or later.subpos == "非自立可能"
    return form == "plain" and after.pos in ("助動詞", "動詞", "形容詞")


def is_used_as_adjective(noun: Word, after: Word, later: Word) -> bool:
    """Whether a noun such as 不安 or 上質 is a な adjective here."""
    if "形状詞可能" in noun.usage:
        return after.pos == "助動詞" or after.lemma in _AFTER_STEM
    return after.surface == "な" and later.pos == "名詞"
