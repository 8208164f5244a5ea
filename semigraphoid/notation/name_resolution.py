"""Resolves a syntax tree to a claim, given the notation settings and the known names."""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from semigraphoid.core.claim import AllOf, AnyOf, Claim, Iff, Implies
from semigraphoid.core.errors import InputError
from semigraphoid.core.names import Names, quote_name, sort_names, to_shared_name_set
from semigraphoid.core.statement import Dependence, Determination, Fact, Statement
from semigraphoid.notation.joined_names import reject_permuted_names, reject_union_letter
from semigraphoid.notation.name_normalization import index_noncanonical_names, split_letters
from semigraphoid.notation.name_validation import NameValidator
from semigraphoid.notation.printing import Form, Notation
from semigraphoid.notation.products import (
    Conditional,
    cancel_divisors,
    convert_factorization,
    convert_potentials,
)
from semigraphoid.notation.syntax_tree import (
    Compound,
    Factor,
    Identity,
    Quantified,
    Triple,
    Word,
    Words,
    Written,
    WrittenNames,
)
lazy from semigraphoid.notation.quantifiers import validate_quantifier, validate_values

_THREE_ARGUMENTS = (Form.PEARL, Form.ANGLED, Form.SEPARATION)
_EMPTY_SET_LOOKALIKES = {"phi", "φ", "Phi", "Φ", "0", "none", "None", "empty", "emptyset"}


class ResolvedClaim(NamedTuple):
    """A `claim`, with information about its source text.

    `form` is that of its first statement, `new_names` holds the names that were not known, and
    `notes` are messages for the user. `functions` define its names such as h(X).
    `equations` pairs each equation of probabilities with its meaning.
    """

    claim: Claim
    form: Form
    three_arguments: bool
    new_names: Names
    notes: tuple[str, ...]
    functions: tuple[Determination, ...] = ()
    equations: tuple[tuple[Identity, Claim], ...] = ()

    def extract_facts(self, assumed: Container[Fact] = ()) -> tuple[Fact, ...]:
        """Return the `functions` that are not yet `assumed`, and then the facts of `claim`."""
        facts = extract_facts(self.claim)
        if not self.functions:
            return facts
        return (*(f for f in self.functions if f not in facts and f not in assumed), *facts)


class NameResolver:
    """Resolves claims and lists of names. If `declared`, a name outside `known` is an error.

    `folded` is an optional index of `known`, as in `NameValidator`. If `allows_functions`, h(X)
    beside X is a function of X, and may be new even if `declared`.
    """

    def __init__(
        self,
        notation: Notation,
        known: Collection[str],
        declared: bool,
        folded: Mapping[str, str] | None = None,
        *,
        allows_functions: bool = True,
    ) -> None:
        self._allows_functions = allows_functions
        self.notation = notation
        self.known = known
        self.declared = declared
        self._validator = NameValidator(known, declared, folded, notation.letters)

    def resolve_claim(self, written: Written, is_assumed: bool = False) -> ResolvedClaim:
        """Return the claim that `written` denotes, or raise `InputError` with a position.

        If it `is_assumed`, a product of potentials may stand for statements that it only implies.
        """
        interpreter = _Interpreter(self, None if is_assumed else written)
        functions: dict[str, Determination] | None = {} if self._allows_functions else None
        try:
            claim = interpreter.interpret_claim(written, is_assumed)
        except InputError:
            # In P(AB) = P(A) P(B), a name with two readings is the real cause.
            self._validator.validate_words(interpreter.words, functions)
            raise
        if self.notation.letters:
            reject_union_letter(interpreter.words, self.known)
        new_names = self._validator.validate_words(interpreter.words, functions)
        # A saved session may assume statements about both YW and WY, without quotes.
        if new_names and not (is_assumed or self.notation.letters):
            new_words = [word for word in interpreter.words if word.name in new_names]
            reject_permuted_names(new_words, self.known, claim)
        forms = interpreter.forms
        three_arguments = any(form in _THREE_ARGUMENTS for form in forms)
        # A function is written alike in every form, and so does not select one.
        form = forms[0] if forms else self.notation.form
        notes, definitions = (
            tuple(interpreter.notes),
            tuple(functions.values()) if functions else (),
        )
        equations = tuple(interpreter.equations)
        return ResolvedClaim(claim, form, three_arguments, new_names, notes, definitions, equations)

    def resolve_names(self, written: WrittenNames | None) -> tuple[str, ...]:
        """Return the names of `written` in source order, with duplicates; () for None."""
        words = self._match_spellings(self.split_words(written.words if written else ()))
        if self.declared:
            self._validator.validate_words(words)
        return tuple(word.name for word in words)

    def split_words(self, words: Words) -> Sequence[Word]:
        """Return `words`, each split into its letters under `notation letters`."""
        names = self._match_spellings(words) if self.declared else words
        if self.notation.letters:
            letters = [letter for word in names for letter in self._split_word(word)]
            return self._match_spellings(letters) if self.declared else letters
        for word in names:
            if word.spaced:
                raise build_missing_comma_error(word)
        return names

    @cached_property
    def _name_by_canonical_name(self) -> Mapping[str, str]:
        return index_noncanonical_names(self.known)

    def _match_spellings(self, words: Sequence[Word]) -> Sequence[Word]:
        """Return `words` with an unknown x_1 replaced by the known x₁, as a file may spell it."""
        for word in words:
            if word.name not in self.known and word.spelling:
                return list(map(self._match_spelling, words))
        return words

    def _match_spelling(self, word: Word) -> Word:
        if word.name in self.known or not word.spelling:
            return word
        name = self._name_by_canonical_name.get(word.name)
        return word._replace(name=name, spelling="") if name else word

    def _split_word(self, word: Word) -> Iterator[Word]:
        if word.spelling.isdecimal() and len(word.name) > 1 and word.name not in self.known:
            return self._split_digits(word)
        letters = split_letters(word.spelling) if word.spelling else [word.name]
        # A model's variable Rain stays whole unless R, a, i and n are variables too.
        if word.name in self.known and not all(letter in self.known for letter in letters):
            letters = [word.name]
        return (word._replace(name=letter) for letter in letters)

    def _split_digits(self, word: Word) -> Iterator[Word]:
        """Split a `word` such as 23 into 2 and 3. Raises `InputError` if it could be a number."""
        digits = word.name
        if (
            len(set(digits)) < len(digits)
            or ("0" in digits and "0" not in self.known)
            or any(name.isdecimal() and len(name) > 1 for name in self.known)
        ):
            raise word.build_error(
                f"{digits} has two readings under `notation letters`: one variable, or one for "
                f'each digit. Write "{digits}" in quotes, or put commas between the digits.',
            )
        return (word._replace(name=digit) for digit in digits)


class _Interpreter:
    """One traversal of a syntax tree, which collects its `words`, `forms` and `notes`."""

    def __init__(self, resolver: NameResolver, goal: Written | None) -> None:
        self.resolver = resolver
        self.goal = goal
        self.words: list[Word] = []
        self.forms: list[Form] = []
        self.notes: dict[str, None] = {}
        self.equations: list[tuple[Identity, Claim]] = []
        #: The names after `for all` in the enclosing claims.
        self._bound_names: Collection[str] = ()

    def interpret_claim(self, written: Written, is_assumed: bool) -> Claim:
        start = len(self.words)
        try:
            match written:
                case Triple():
                    return self._interpret_triple(written)
                case Identity():
                    return self._interpret_identity(written, is_assumed)
                case Quantified():
                    return self._interpret_quantified(written, is_assumed)
                case Compound(connective, parts):
                    is_premise = connective == "if" or (connective == "and" and is_assumed)
                    first = self.interpret_claim(parts[0], is_premise)
                    is_premise &= connective == "and"
                    others = [self.interpret_claim(part, is_premise) for part in parts[1:]]
                    return _apply_connective(connective, [first, *others])
        except InputError as error:
            if error.line is None and start < len(self.words):
                raise self.words[start].build_error(error.message) from None
            raise

    def _interpret_quantified(self, written: Quantified, is_assumed: bool) -> Claim:
        split_words, outer_names = self.resolver.split_words, self._bound_names
        validate_quantifier(written, split_words, self.resolver.known, written is self.goal)
        self._bound_names = {*outer_names, *(word.name for word in split_words(written.names))}
        claim = self.interpret_claim(written.claim, is_assumed)
        self._bound_names = outer_names
        return claim

    def _interpret_set(self, words: Words) -> Names:
        letters = self.resolver.split_words(words)
        self.words += letters
        return to_shared_name_set([word.name for word in letters])

    def _interpret_triple(self, triple: Triple) -> Statement:
        if triple.is_function:
            given, x = self._interpret_set(triple.given), self._interpret_set(triple.x)
            return Determination(x=x, given=given)
        self.forms.append(triple.form)
        x, y, given = (
            self._interpret_set(triple.x),
            self._interpret_set(triple.y),
            self._interpret_set(triple.given),
        )
        if self.resolver.notation.condition_last and triple.form in (Form.PEARL, Form.ANGLED):
            y, given = given, y
        statement = Statement(x=x, y=y, given=given)
        self._report_dropped_names(given & (x | y))
        if (
            len(given) == 1
            and given <= _EMPTY_SET_LOOKALIKES
            and (name := min(given)) not in self.resolver.known
        ):
            self.notes[f"{name} is read as a variable. The empty set is ∅ or {{}}."] = None
        return statement

    def _report_dropped_names(self, names: Names) -> None:
        for name in map(quote_name, sort_names(names)):
            self.notes[f"{name} is in the condition, so it is dropped from its side."] = None

    def _interpret_factor(self, factor: Factor) -> Conditional:
        head, given = self._interpret_set(factor.head), self._interpret_set(factor.given)
        self._report_dropped_names(head & given)
        return Conditional(Statement(x=head, y=(), given=given).x, given, factor.is_potential)

    def _interpret_side(self, side: Sequence[Factor]) -> list[Conditional]:
        factors = [self._interpret_factor(factor) for factor in side if not factor.is_divisor]
        divisors = [self._interpret_factor(factor) for factor in side if factor.is_divisor]
        return cancel_divisors(factors, divisors) if divisors else factors

    def _interpret_identity(self, identity: Identity, is_assumed: bool) -> Claim:
        if any(factor.values for factor in identity.left + identity.right):
            validate_values(identity, self._bound_names)
        left, right = self._interpret_side(identity.left), self._interpret_side(identity.right)
        if identity.is_proportional or any(factor.is_potential for factor in right):
            self.forms.append(Form.DAWID)
            statements, is_equivalent = convert_potentials(left, right, is_assumed)
            self.notes[_format_product_note(statements, is_equivalent)] = None
        else:
            self.forms.append(Form.PROBABILITY)
            statements = convert_factorization(left, right)
        claim = statements[0] if len(statements) == 1 else AllOf(tuple(statements))
        if self.forms[-1] == Form.PROBABILITY:
            sides = (tuple(map(self._split_factor, s)) for s in (identity.left, identity.right))
            self.equations.append((Identity(next(sides), next(sides)), claim))
        return claim

    def _split_factor(self, factor: Factor) -> Factor:
        head, given = map(self.resolver.split_words, (factor.head, factor.given))
        return Factor(tuple(head), tuple(given), is_divisor=factor.is_divisor)


def _format_product_note(statements: Sequence[Statement], is_equivalent: bool) -> str:
    if not is_equivalent:
        reading = (
            "this product implies no independence, so nothing is assumed."
            if statements[0].trivial
            else "only the separations that the product implies are assumed."
        )
        return f"{reading} A counterexample need not have these factors."
    if len(statements) > 1:
        return "the product is read as the separations that its factors imply."
    if statements[0].trivial:
        return "this product implies no independence."
    return f"by the factorisation criterion, the product is read as {statements[0]}."


def extract_facts(claim: Claim) -> tuple[Fact, ...]:
    """Return the facts of `claim`. Raises `InputError` for any connective but `and`."""
    if isinstance(claim, (Statement, Dependence)):
        return (claim,)
    if isinstance(claim, AllOf):
        return tuple(fact for part in claim.parts for fact in extract_facts(part))
    word = {AnyOf: "or", Implies: "if … then", Iff: "iff"}[type(claim)]
    raise InputError(
        f"`{word}` cannot be used here, where only statements joined by `and` can stand. "
        "It can be the main connective of `prove`."
    )


def suppose_functions(functions: Sequence[Determination], claim: Claim) -> Claim:
    """Return `claim` with `functions` as its first `if` part."""
    if functions and isinstance(claim, Implies):
        return Implies((*functions, *claim.premises), claim.conclusion)
    return Implies(tuple(functions), claim) if functions else claim


def build_missing_comma_error(word: Word) -> InputError:
    """Return the error for a `word` that follows another name without a comma."""
    return word.build_error(
        f"A comma is missing before {word.name}. A name that holds a space goes in double quotes; "
        "after `notation letters`, letters in a statement need no commas.",
    )


def _apply_connective(connective: str, parts: list[Claim]) -> Claim:
    match connective, parts:
        case "not", [Statement() as statement]:
            return Dependence(statement)
        case "not", [Dependence(statement)]:
            return statement
        case "not", _:
            raise InputError("`not` applies to one statement, and this stands for several.")
        case "if", [premises, conclusion]:
            return Implies(extract_facts(premises), conclusion)
        case "iff", [left, right]:
            return Iff(extract_facts(left), extract_facts(right))
    if any(isinstance(part, AllOf if connective == "or" else AnyOf) for part in parts):
        raise InputError("`and` cannot be mixed with `or`. Ask about each part separately.")
    if connective == "and":
        return AllOf(tuple(p for c in parts for p in (c.parts if isinstance(c, AllOf) else [c])))
    return AnyOf(tuple(statement for part in parts for statement in _extract_alternatives(part)))


def _extract_alternatives(claim: Claim) -> tuple[Statement, ...]:
    if isinstance(claim, Statement):
        return (claim,)
    if isinstance(claim, AnyOf):
        return claim.alternatives
    raise InputError("`or` joins independences only, not dependences or other claims.")
