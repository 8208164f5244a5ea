"""Converts LaTeX and Unicode spellings of a name to one canonical form."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from semigraphoid.core.errors import InputError
from semigraphoid.core.names import MAX_NAME_LENGTH

# The patterns stay strings, so that a script with only plain names compiles none of them.
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"
_OPERAND = rf"(?![a-zA-Z])\s*({_BRACED}|\\[a-zA-Z]+|\w)"
_FONT = rf"\\(math[a-z]+|text(?:[a-z]{{2}})?|bm|boldsymbol|pmb|operatorname){_OPERAND}"
_FONT_SWITCH_PATTERN = r"\{\\(bf|cal|rm|it|sf|tt)\s+(\w+)\s*\}"
_ACCENTS = "hat|tilde|bar|overline|underline|vec|d?dot|check"
_SET_OPERATION = r"""(?x)
    [∪∩∖<>≤≥¬≠∈∉] | \\(?:cup|cap|(?:small)?setminus|backslash|[lgn]eq?|lt|gt|neg|(?:not)?in|sim)
    (?![a-z])
    | \{-\D | \\\{ | \{\[ | \w\ \\\ \w | \\bar\{[^{}]*,
"""
# Ligatures copied from a PDF, full-width letters, and two Greek variant forms.
_VARIANTS = r"[ﬀ-ﬆ０-９Ａ-Ｚａ-ｚϵϕ]"
_LETTER = (
    rf"(?:\\(?:{_ACCENTS}){_BRACED}|\\[a-zA-Z]+ ?|[^\W\d_])"
    rf"(?:[_^](?:{_BRACED}|\d+|\\[a-zA-Z]+ ?|.)|\(.*?\)|\.\d+|[\d']|[^\w\\])*|\d+"
)
_MARK = rf"""(?x)
    _ (?P<subscript> (?:\\[a-zA-Z]+)?{_BRACED} | (?:\\math[a-z]+\ +|\\)?\w+'* )
    | \^ (?P<superscript> (?:\\[a-zA-Z]+)?{_BRACED} | [^\W_]+ )
    | [₀-ₜᴬ-ᵪ]+
"""
# The indicator function of an event, such as 1_{X=0} or I(X=0).
_INDICATOR = r"(?:1|I|[Ii]nd(?:icator)?|chi|χ|delta|δ)(?:_\{|\()(.*)[})]"
_FONT_NAMES = {
    **dict.fromkeys(["bf", "bm", "boldsymbol", "pmb", "bold"], "bold"),
    **dict.fromkeys(["cal", "scr", "script"], "calligraphic"),
    **dict.fromkeys(["rm", "", "up", "operatorname"], "upright"),
    **dict.fromkeys(["it", "normal", "italic"], ""),
    **dict.fromkeys(["bb", "double-struck"], "blackboard"),
}


@lru_cache(maxsize=2**16)
def normalize_name(source: str) -> tuple[str, str, str]:
    """Return the canonical name of unquoted `source`, `source` without fonts, and its font."""
    if len(source) > MAX_NAME_LENGTH:
        raise InputError(f"A name without quotes may have {MAX_NAME_LENGTH} characters at most.")
    if source.isascii() and source.isidentifier():
        return source, source, ""
    text, font = _normalize_decorations(source)
    if re.search(_SET_OPERATION, text):
        raise InputError(f"{source} stands for a set, not one name. List its members.")
    return _canonicalize_name(text), text, font


def index_noncanonical_names(names: Iterable[str]) -> dict[str, str]:
    """Map x_1 to the member x₁ of `names`, and so on. A key that two members share is omitted."""
    names_by_key: dict[str, list[str]] = {}
    for name in names:
        if not (name.isascii() and name.isidentifier()) and " " not in name:
            with suppress(InputError):
                names_by_key.setdefault(normalize_name(name)[0], []).append(name)
    return {key: group[0] for key, group in names_by_key.items() if len(group) == 1}


def _normalize_decorations(source: str) -> tuple[str, str]:
    """Return `source` with one spelling for each decoration and without fonts, and its font."""
    text, font = _strip_fonts(re.sub(r" (?=[_^]\{)", "", unicodedata.normalize("NFC", source)))
    text = re.sub(_VARIANTS, lambda letter: _normalize_nfkc(letter[0]), text)
    text = re.sub(r"[₀-₎ₐ-ₜᵢ-ᵥⱼ]+", lambda run: "_{" + _normalize_nfkc(run[0]) + "}", text)
    text = re.sub(r"[⁰¹²³⁴-ⁿⁱ]+", lambda run: "^{" + _normalize_nfkc(run[0]) + "}", text)
    text = text.replace("′", "'").replace("’", "'").replace("″", "''").replace("−", "-")
    text = re.sub(r"\^\{((?:\\prime *)+)\}|\^\\prime", lambda m: "'" * m[0].count("prime"), text)
    text = re.sub(r"\\(?:left|right)(?=[()])", "", text)
    text = re.sub(r"\\(?:ast|star)(?![a-z])|∗", "*", text)
    text = re.sub(rf"\\(?:wide)?({_ACCENTS}){_OPERAND}", _normalize_accent, text)
    text = re.sub(r",? *(?:…|\.{2,3}|\\[lc]?dots|\\colon) *,?", ":", text)
    return text, font


def split_letters(spelling: str) -> list[str]:
    """Return the names in `spelling` under `notation letters`: each letter with its marks."""
    letters = re.findall(_LETTER, spelling)
    return (
        [_canonicalize_name(x) for x in letters]
        if "".join(letters) == spelling
        else [normalize_name(spelling)[0]]
    )


def extract_arguments(name: str) -> list[str]:
    """Return the function arguments in `name`: X for e(X) or 1_{X=0}; none for Y(X=1)."""
    if "=" in name and (indicator := re.fullmatch(_INDICATOR, name)):
        return re.findall(r"[^\W\d][\w.']*", indicator[1])
    if not name.endswith(")"):
        return []
    function, _, argument_text = name[:-1].partition("(")
    parts = re.findall(r"(?<![\w.'=])[\w.']++(?!=)", argument_text)
    parts += [part for part in argument_text.split(",") if "=" not in part]
    # A coefficient is no part of the name in h(2X).
    arguments = [*parts, *(part.lstrip("0123456789") for part in parts)]
    # The x of h(x) is a value of X, whereas Y(a) is a potential outcome.
    if function.islower():
        arguments += [argument.upper() for argument in arguments if len(argument) == 1]
    return [argument for argument in dict.fromkeys(arguments) if argument.strip("0123456789")]


def unquote_text(source: str) -> str:
    r"""Return `source` without its quotes. The only escapes are `\"`, `\\` and `\u{a}`."""
    return re.sub(
        r'\\(["\\])|\\u\{((?:10|[0-9a-f])?[0-9a-f]{1,4})\}',
        lambda escape: escape[1] or chr(int(escape[2], 16)),
        source[1:-1],
    )


@lru_cache(maxsize=2**8)
def parse_subscripts(source: str) -> tuple[str, ...]:
    r"""Return the subscript and then the superscripts in `source`: G, d for `\perp^d_{\cal G}`."""
    if len(source) > MAX_NAME_LENGTH:
        raise InputError(f"A sign with its marks may have {MAX_NAME_LENGTH} characters at most.")
    if bare_label := re.fullmatch(r"(?:d ?)?([A-Z]\w*'*)", source):
        return (bare_label[1],)
    subscripts, superscripts = [], []
    for mark in re.finditer(_MARK, re.sub(r"_/?\|/?\|?_", "", source)):
        text = _strip_braces(mark["subscript"] or mark["superscript"] or _normalize_nfkc(mark[0]))
        if mark["subscript"]:
            subscripts.append(re.sub(r"^\\(?:bf|cal|rm|it|sf|tt) +", "", text))
        elif re.fullmatch(r"[cC¬]|[-−]1?|\\(?:neg|l?not|complement)", text.strip()):
            raise InputError(f"{mark[0]} has two readings, a label and a negation. Write `not`.")
        else:
            superscripts.append(text)
    # In `_\mathcal{G}_1` the second subscript belongs to the first.
    joined = "".join([*subscripts[:1], *(f"_{{{text}}}" for text in subscripts[1:])])
    return tuple(
        filter(
            None,
            (_canonicalize_name(_normalize_decorations(t)[0]) for t in [joined, *superscripts]),
        )
    )


def _canonicalize_name(text: str) -> str:
    text = re.sub(r"\\[,;:! ]|\s", "", text)
    text = re.sub(rf"\\(?!(?:{_ACCENTS})\{{)", "", text)
    # A subscript comes before a superscript, and primes come last.
    script = rf"(?:{_BRACED}|[^\W_]+|\*)"
    text = re.sub(rf"(\^{script}|(?<!')'++)(_{script})", r"\2\1", text)
    return re.sub(r"([_^])\{([^\W_]+|\*)\}", r"\1\2", text)


def _strip_fonts(text: str) -> tuple[str, str]:
    """Return `text` without fonts, and the font of its base name (not of a subscript)."""
    fonts = []

    def strip_font(match: re.Match[str]) -> str:
        prefix, suffix = match.string[: match.start()], match.string[match.end() :]
        if not re.search(r"[_^]", prefix):
            style = match[1].removeprefix("math").removeprefix("text")
            fonts.append(_FONT_NAMES.get(style, style))
        content = _strip_braces(match[2]).strip()
        # In Y\text{ for all }Z, the spaces set words apart from the names beside them.
        top_level_text = re.sub(_BRACED, "", _strip_braces(match[2]))
        if re.search(
            r"[\w}']‸[ (]| ‸\w", f"{prefix[-1:].strip('_')}‸{top_level_text}‸{suffix[:1]}"
        ):
            raise InputError(f"The words in {match[0]} have no meaning in a statement.")
        if re.search(r"[,;|⊥]|\\(?:perp|mid)|\.$", top_level_text) or (
            "=" in top_level_text and not prefix
        ):
            raise InputError(f"{match[0]} holds more than a name. Give each name its own font.")
        return "{" + content + "}" if prefix.endswith(("_", "^")) else content

    for pattern in (_FONT, _FONT, _FONT_SWITCH_PATTERN):
        text = re.sub(pattern, strip_font, text)
    for letter in re.findall(r"[𝐀-𝟿ℂℊ-ℓℕℙ-ℝℤℬ-ℱℳ]", text):
        style = unicodedata.name(letter, "").lower().removeprefix("mathematical ").split(" ")[0]
        fonts.append("" if letter in "ℎℓ" else _FONT_NAMES.get(style, style))
        text = text.replace(letter, _normalize_nfkc(letter))
    return text, fonts[0] if fonts else ""


def _normalize_accent(match: re.Match[str]) -> str:
    return f"\\{match[1].replace('overline', 'bar')}{{{_strip_braces(match[2])}}}"


def _strip_braces(text: str) -> str:
    return text[1:-1] if text.startswith("{") else text


def _normalize_nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
