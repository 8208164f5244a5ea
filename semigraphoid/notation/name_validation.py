"""Rejects a new name that is ambiguous beside the other names, such as rain beside Rain."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import chain, filterfalse

from semigraphoid.core.errors import InputError, require_known_names
from semigraphoid.core.names import Names, fold_name, fold_spelling
from semigraphoid.core.statement import Determination
from semigraphoid.notation.name_normalization import extract_arguments, split_letters
from semigraphoid.notation.related_names import (
    describe_variation,
    find_base_variable,
    get_series_sibling,
    has_multi_digit_number,
    list_homoglyph_names,
    split_joined_digits,
    split_joined_names,
)
from semigraphoid.notation.set_builder import format_font_conflict
from semigraphoid.notation.syntax_tree import Word
lazy from semigraphoid.notation.function_names import split_function_name

type _Functions = dict[str, Determination] | None

# Some checks scan the known names. Above this count, they do so only for a one-letter name.
_MAX_SCANNED_NAME_COUNT = 500


class NameValidator:
    """Validates names against the `known` ones. If `declared`, any other name is an error.

    `folded` maps `fold_name` of each known name to that name. If it is None, it is built on first
    use, in time linear in `known`. With `letters`, case and joined letters are unambiguous.
    """

    def __init__(
        self,
        known: Collection[str],
        declared: bool,
        folded: Mapping[str, str] | None,
        letters: bool,
    ) -> None:
        self._known = known
        self._declared = declared
        self._letters = letters
        if folded is not None:
            self._name_by_folded_name = folded

    @cached_property
    def _name_by_folded_name(self) -> Mapping[str, str]:
        return {fold_name(name): name for name in sorted(self._known)}

    def validate_words(self, words: Sequence[Word], functions: _Functions = None) -> Names:
        """Raise `InputError` if a name in `words` is ambiguous. Return the unknown names.

        A name such as h(X) beside X is added to `functions`; if that is None, it is an error.
        """
        known = self._known
        word_by_name: dict[str, Word] = {}
        for word in words:
            other = word_by_name.setdefault(word.name, word)
            if other.font != word.font and word.spelling and other.spelling:
                raise word.build_error(format_font_conflict(word.name, other.font, word.font))
        for name, word in word_by_name.items():
            if (
                word.spelling.endswith((")", "}"))
                and not self._add_function(name, word_by_name, functions)
                and not (self._declared and name in known)
            ):
                self._check_function(word, word_by_name)
        new_words = [word for name, word in word_by_name.items() if name not in known]
        for word in new_words if self._declared else ():
            try:
                require_known_names({word.name}.difference(functions or ()), known)
            except InputError as error:
                raise word.build_error(error.message) from None
        # A quoted name has no spelling, and is exempt.
        if unquoted_words := {word.name: word for word in new_words if word.spelling}:
            self._check_derived(unquoted_words)
            self._check_spelling(unquoted_words, functions)
        if self._letters:
            self._check_split_subscripts(words, word_by_name)
        return frozenset([word.name for word in new_words])

    def _add_function(self, name: str, claim_names: Collection[str], functions: _Functions) -> bool:
        """Add `name` to `functions` if it is a function of variables, and return whether it is."""
        if functions is None or (parts := split_function_name(name)) is None:
            return False
        symbol, arguments = fold_name(parts[0]), parts[1]
        # Beside Y, y(A) could be a potential outcome.
        if symbol in self._name_by_folded_name or symbol in map(fold_name, claim_names):
            return False
        if not all(
            argument in claim_names
            or argument in self._known
            or self._add_function(argument, claim_names, functions)
            for argument in arguments
        ):
            return False
        functions[name] = Determination(x=name, given=arguments)
        return True

    def _check_function(self, word: Word, claim_names: Collection[str]) -> None:
        if word.name.casefold().startswith("do("):
            raise word.build_error(
                f"{word.name} is an intervention, which a statement cannot hold."
            )
        for name in extract_arguments(word.name):
            is_established = word.name in self._known and name in self._known
            if (name in claim_names or name in self._known) and not is_established:
                raise _build_function_error(word, word.name, name)

    def _check_derived(self, new_words: Mapping[str, Word]) -> None:
        """Reject a new x^0 or X^2 beside X, and a new X after one of them."""
        known = self._known
        names = list(filter(find_base_variable, new_words))
        if len(known) <= _MAX_SCANNED_NAME_COUNT or 1 in map(len, new_words):
            names += sorted(filter(find_base_variable, known))
        for name in names:
            derivation = find_base_variable(name)
            assert derivation is not None
            base, relationship = derivation
            if base not in new_words and not (name in new_words and base in known):
                continue
            sibling = get_series_sibling(name, base)
            if sibling not in new_words and sibling not in known:
                raise (new_words.get(name) or new_words[base]).build_error(
                    f"{name} has two readings: {relationship} {base}, which a statement cannot "
                    f"express, or an unrelated variable. Only if it is unrelated, write {name} "
                    f"and {base} in quotes, or list all variables first with `variables`."
                )

    def _check_spelling(self, new_words: Mapping[str, Word], functions: _Functions) -> None:
        """Reject variant spellings, homoglyphs and joined names."""
        known = self._known
        is_scanned = len(known) <= _MAX_SCANNED_NAME_COUNT
        new_name_by_key: dict[object, str] = {}
        for name, word in new_words.items():
            key = fold_spelling(name) if self._letters else fold_name(name)
            variant = self._find_known_variant(name) or new_name_by_key.setdefault(key, name)
            if variant != name:
                variation = describe_variation(name, variant)
                alternative = "use `notation letters`" if variation == "case" else "quote them"
                raise word.build_error(
                    f"{name} and {variant} differ only in {variation}. If they are one variable, "
                    "spell them alike. If they are two, list all variables first with "
                    f"`variables`, or {alternative}."
                )
            for other in list_homoglyph_names(name):
                if other in new_words or other in known:
                    raise word.build_error(
                        f"{name} and {other} look the same, but have letters of different scripts "
                        f"({name!a} and {other!a}). Spell them alike, or write both in quotes."
                    )
            for letter in (parts := self._split_ambiguous_name(name)):
                if letter in new_words or letter in known:
                    raise _build_joined_error(word, name, parts, letter)
            if name.isdecimal() and not self._letters:
                self._check_digits(word, new_words)
            if is_scanned or (len(name) == 1 and name.isupper()):
                self._check_component(word, new_words, functions)

    def _find_known_variant(self, name: str) -> str | None:
        """Return a known name that is another spelling of the unknown `name`, or None."""
        variant = self._name_by_folded_name.get(fold_name(name))
        if variant is None or not self._letters:
            return variant
        # The index has only one of x1 and X1.
        candidates = self._known if len(self._known) <= _MAX_SCANNED_NAME_COUNT else [variant]
        key = fold_spelling(name)
        return min((other for other in candidates if fold_spelling(other) == key), default=None)

    def _split_ambiguous_name(self, name: str) -> tuple[str, ...]:
        """Return `split_joined_names(name)`, or () if `notation letters` decides the reading."""
        parts = split_joined_names(name)
        return () if self._letters and "".join(parts) == name else parts

    def _check_split_subscripts(self, words: Sequence[Word], claim_names: Collection[str]) -> None:
        """Reject X_BD, which `notation letters` splits into X_B and D, beside X_D."""
        for word in words:
            if len(word.name) > 1 or "_" not in word.spelling:
                continue
            parts = self._split_ambiguous_name(word.spelling)
            if any(part in claim_names or part in self._known for part in parts[1:]):
                letters = " ∪ ".join(split_letters(word.spelling))
                raise word.build_error(
                    f"{word.spelling} has two readings: {letters}, or {' ∪ '.join(parts)}. List "
                    "the members with commas."
                )

    def _check_digits(self, word: Word, new_names: Collection[str]) -> None:
        """Reject a new 23 beside 2, and a new 2 after 23, unless the names are clearly numbers."""
        name, known = word.name, self._known
        if len(name) == 1:
            pairs = sorted((n, name) for n in known if name in split_joined_digits(n))
        else:
            pairs = [(name, d) for d in split_joined_digits(name) if d in new_names or d in known]
        if pairs and not has_multi_digit_number(chain(new_names, known)):
            joined, digit = pairs[0]
            raise _build_joined_error(word, joined, joined, digit)

    def _check_component(
        self, word: Word, new_names: Collection[str], functions: _Functions
    ) -> None:
        """Reject a new X after XY or Y(X). After h(X), add h(X) to `functions`."""
        name, key = word.name, word.name.casefold()
        # Under `notation letters`, only a subscript or an argument can hold another name.
        others = filterfalse(str.isalnum, self._known) if self._letters else self._known
        # X_2 is no substring of X_{2,3} or X_1^3.
        candidates = [n for n in others if key in n.casefold() or name in split_joined_names(n)]
        for other in sorted(candidates):
            if name in (letters := self._split_ambiguous_name(other)):
                raise _build_joined_error(word, other, letters, name)
            if name in extract_arguments(other) and not self._add_function(
                other, new_names, functions
            ):
                raise _build_function_error(word, other, name)


def _build_joined_error(word: Word, joined: str, parts: Sequence[str], part: str) -> InputError:
    is_split_by_letters = "".join(parts) == joined
    advice = "use `notation letters`" if is_split_by_letters else "list the members"
    return word.build_error(
        f"{joined} has two readings, as {part} is a variable too: one name, or "
        f"{' ∪ '.join(parts)}. For the first, list all variables with "
        f"`variables`; for the second, {advice}."
    )


def _build_function_error(word: Word, function: str, argument: str) -> InputError:
    return word.build_error(
        f"{function} has two readings: a function of the variable {argument}, or a separate "
        f"variable. For the first, assume U = f({argument}) and write U, or write h({argument}), "
        "where h is a lower-case word that is no variable and each argument is a variable. A "
        f"graph or a distribution has only its own variables. If it is no function of {argument}, "
        "rename it."
    )
