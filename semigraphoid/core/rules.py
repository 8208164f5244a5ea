"""Inference rules as values, and the sets of them that can be in force."""

import re
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Self

from semigraphoid.core.errors import InputError, LimitError, format_suggestion
from semigraphoid.core.names import Names, NamesLike, sort_names
from semigraphoid.core.statement import Statement
from semigraphoid.core.text_parsers import TEXT_PARSERS

EVERY_DISTRIBUTION = "every distribution"
# The kernel tries each order of the premises and of the alternatives.
MAX_PATTERN_COUNT = 6


@dataclass(frozen=True, eq=False, repr=False)
class InferenceRule(str):
    """A rule by which each of `conclusions` follows from all of `premises`.

    If `is_disjunctive`, at least one of them follows. A pattern is a `Statement` whose names stand
    for disjoint, possibly empty sets of variables; a name in `single` stands for one variable.
    `spellings` are further names that a written proof may cite. `holds_in` describes the models
    in which the rule is known to be sound.

    A rule is a string and equals its `name`, because users compare `step.rule` with text. Two
    rules are equal only if their patterns are too, so caches never confuse rules of one name.
    """

    name: str
    premises: tuple[Statement, ...] = ()
    conclusions: tuple[Statement, ...] = ()
    _: KW_ONLY
    single: Names = frozenset()
    is_disjunctive: bool = False
    spellings: tuple[str, ...] = ()
    holds_in: str = ""

    def __new__(cls, name: str, *fields: object, **keyword_fields: object) -> Self:
        return super().__new__(cls, name)

    @staticmethod
    def parse(name: str, text: str, single: NamesLike = ()) -> InferenceRule:
        """Parse `text`, which is `if … then …` in any notation, as a rule for `Relation(axioms=…)`.

        Its names stand for disjoint sets of variables, and those in `single` for one variable.

        >>> rule = InferenceRule.parse("sliding", "if X ⊥ Y | Z then X ⊥ Y | Z, W")
        >>> print(rule.name, *rule.conclusions)
        sliding X ⊥ Y | W, Z
        """
        rule: InferenceRule = TEXT_PARSERS["rule"](name, text, single)
        return rule

    @classmethod
    def define(
        cls,
        name: str,
        premises: tuple[Statement, ...],
        conclusions: tuple[Statement, ...],
        single: Names = frozenset(),
        *,
        is_disjunctive: bool = False,
    ) -> InferenceRule:
        """Return a user's rule, or raise an `InputError` that says why it is malformed."""
        name = " ".join(name.split())
        if not re.fullmatch(r"[^\W\d]\w*(?:[ -]\w+)*", name):
            raise InputError(f"'{name}' cannot name a rule. Use words of letters and digits.")
        if reserved_words := {"in", "expect"}.intersection(re.split("[ -]", name.casefold())):
            raise InputError(f"The name of a rule cannot contain the word '{min(reserved_words)}'.")
        reserved_names = {*_RULES_BY_KEYWORD, *RULES_BY_NAME, *FUNCTION_RULES, "rules", "cases"}
        reserved_names.update(*(rule.spellings for rule in RULES_BY_NAME.values()))
        if normalize_rule_name(name) in reserved_names:
            raise InputError(f"The name '{name}' is built in. Give the rule another name.")
        if not (
            0 < len(premises) <= MAX_PATTERN_COUNT and 0 < len(conclusions) <= MAX_PATTERN_COUNT
        ):
            raise InputError(
                f"A rule has 1 to {MAX_PATTERN_COUNT} premises, and as many conclusions."
            )
        for pattern in premises + conclusions:
            if pattern.trivial:
                raise InputError(f"{pattern} has an empty side, so the rule has no instance.")
        rule = cls(
            name,
            premises,
            conclusions,
            single=single,
            is_disjunctive=is_disjunctive and len(conclusions) > 1,
        )
        if unused_names := single - rule.pattern_names:
            raise InputError(f"{min(unused_names)} is declared single, but is not in the rule.")
        return rule

    @property
    def is_universal(self) -> bool:
        """Whether the rule holds in every distribution, so that no table can violate it."""
        return self.holds_in == EVERY_DISTRIBUTION

    @property
    def pattern_names(self) -> Names:
        """Every name in the premises and conclusions."""
        return frozenset().union(*(s.variables for s in self.premises + self.conclusions))

    @property
    def _content(self) -> tuple[object, ...]:
        return self.name, self.premises, self.conclusions, self.single, self.is_disjunctive

    def to_json(self) -> dict[str, object]:
        """Serialize the definition for `--format json`."""
        return {
            "name": self.name,
            "single": sort_names(self.single),
            "if": [premise.to_json() for premise in self.premises],
            "then_any" if self.is_disjunctive else "then": [s.to_json() for s in self.conclusions],
        }

    def __eq__(self, other: object) -> bool:
        return self is other or (
            str.__eq__(self, other) is True
            and (not isinstance(other, InferenceRule) or self._content == other._content)
        )

    def __ne__(self, other: object) -> bool:
        return self is not other and (str.__ne__(self, other) is True or not self == other)

    __hash__ = str.__hash__


def _parse_patterns(*texts: str) -> tuple[Statement, ...]:
    """Parse patterns such as "X ⊥ YW | Z", in which each letter is a name."""
    parts = (map(frozenset, re.split(" [⊥|] ", text)) for text in texts)
    return tuple(Statement(x=x, y=y, given=given) for x, y, given in parts)


class Rule:
    """The built-in rules, in display order. Decomposition to composition act on `y` alone."""

    #: The justification of a step that restates a premise. It is never a member of `Axioms`.
    PREMISE = InferenceRule(
        "premise",
        spellings=(
            "premises",
            "premiss",
            "given",
            "assumption",
            "assumed",
            "hypothesis",
            "suppose",
        ),
    )
    SYMMETRY = InferenceRule(
        "symmetry",
        _parse_patterns("X ⊥ Y | Z"),
        _parse_patterns("Y ⊥ X | Z"),
        spellings=("symmetric",),
        holds_in=EVERY_DISTRIBUTION,
    )
    DECOMPOSITION = InferenceRule(
        "decomposition",
        _parse_patterns("X ⊥ YW | Z"),
        _parse_patterns("X ⊥ Y | Z"),
        spellings=("decompose",),
        holds_in=EVERY_DISTRIBUTION,
    )
    WEAK_UNION = InferenceRule(
        "weak union",
        _parse_patterns("X ⊥ YW | Z"),
        _parse_patterns("X ⊥ Y | ZW"),
        spellings=("wu", "wunion"),
        holds_in=EVERY_DISTRIBUTION,
    )
    CONTRACTION = InferenceRule(
        "contraction",
        _parse_patterns("X ⊥ Y | Z", "X ⊥ W | ZY"),
        _parse_patterns("X ⊥ YW | Z"),
        holds_in=EVERY_DISTRIBUTION,
    )
    INTERSECTION = InferenceRule(
        "intersection",
        _parse_patterns("X ⊥ Y | ZW", "X ⊥ W | ZY"),
        _parse_patterns("X ⊥ YW | Z"),
        holds_in="strictly positive distributions and graphs",
    )
    # The second sides of the two premises may overlap, in V.
    COMPOSITION = InferenceRule(
        "composition",
        _parse_patterns("X ⊥ YV | Z", "X ⊥ WV | Z"),
        _parse_patterns("X ⊥ YWV | Z"),
        holds_in="Gaussian distributions and graphs",
    )
    STRONG_UNION = InferenceRule(
        "strong union",
        _parse_patterns("X ⊥ Y | Z"),
        _parse_patterns("X ⊥ Y | ZW"),
        holds_in="undirected graphs",
    )
    TRANSITIVITY = InferenceRule(
        "transitivity",
        _parse_patterns("X ⊥ Y | Z"),
        _parse_patterns("X ⊥ c | Z", "c ⊥ Y | Z"),
        single=frozenset("c"),
        is_disjunctive=True,
        holds_in="undirected graphs",
    )
    WEAK_TRANSITIVITY = InferenceRule(
        "weak transitivity",
        _parse_patterns("X ⊥ Y | Z", "X ⊥ Y | Zc"),
        _parse_patterns("X ⊥ c | Z", "c ⊥ Y | Z"),
        single=frozenset("c"),
        is_disjunctive=True,
        holds_in="Gaussian distributions and graphs",
    )
    # `c` must have at most two values. The rule fails for them if the condition is not empty.
    BINARY_WEAK_TRANSITIVITY = InferenceRule(
        "binary weak transitivity",
        _parse_patterns("X ⊥ Y | ", "X ⊥ Y | c"),
        _parse_patterns("X ⊥ c | ", "c ⊥ Y | "),
        single=frozenset("c"),
        is_disjunctive=True,
        holds_in="binary distributions, Gaussian distributions and graphs",
    )
    CHORDALITY = InferenceRule(
        "chordality",
        _parse_patterns("a ⊥ b | cd", "c ⊥ d | ab"),
        _parse_patterns("a ⊥ b | c", "a ⊥ b | d"),
        single=frozenset("abcd"),
        is_disjunctive=True,
        holds_in="DAGs and chordal undirected graphs",
    )


#: The members of `Rule` by name, `Rule.PREMISE` included.
RULES_BY_NAME = frozendict(
    {rule.name: rule for rule in vars(Rule).values() if isinstance(rule, InferenceRule)}
)
#: The rules for functions of variables have no patterns: `kernel.functions` checks them. They are
#: never members of `Axioms`, and always in force.
FUNCTION_RULE = InferenceRule("function", holds_in=EVERY_DISTRIBUTION)
DETERMINATION_RULE = InferenceRule("determination", holds_in=EVERY_DISTRIBUTION)
FUNCTION_RULES = frozenset({FUNCTION_RULE, DETERMINATION_RULE})
#: The members of `Rule` that can be in force.
BUILTIN_RULES = tuple(rule for rule in RULES_BY_NAME.values() if rule != Rule.PREMISE)


@dataclass(frozen=True, slots=True)
class Axioms:
    """A set of rules. `a <= b` says that every rule of `a` is in `b`."""

    rules: frozenset[InferenceRule]

    @staticmethod
    def parse(
        text: str | Iterable[str] | Axioms, defined_rules: Iterable[InferenceRule] = ()
    ) -> Axioms:
        """Parse "semigraphoid", "graphoid + composition", "symmetry, weak union" or "none".

        A name may be that of one of `defined_rules`, and an item may be an `InferenceRule`.
        """
        if isinstance(text, Axioms):
            return text
        if type(text) is str and text in AXIOM_SYSTEMS:
            return AXIOM_SYSTEMS[text]
        known_rules = _RULES_BY_KEYWORD | {
            normalize_rule_name(rule): frozenset({rule}) for rule in defined_rules
        }
        is_single = isinstance(text, InferenceRule) or not isinstance(text, Iterable)
        parts = [text] if is_single else re.split(r"[+,]", text) if isinstance(text, str) else text
        rules: set[InferenceRule] = set()
        for part in parts:
            if not isinstance(part, str):
                raise InputError(f"Expected the name of a rule or an InferenceRule, not {part!r}.")
            if isinstance(part, InferenceRule) and part.conclusions:
                rules.add(part)
            elif (word := normalize_rule_name(part)) in known_rules:
                rules |= known_rules[word]
            else:
                raise InputError(
                    f"'{part.strip()}' names no axioms.{format_suggestion(word, known_rules)} "
                    "Choose semigraphoid, graphoid or gaussoid, any of them with + and further "
                    "rules, a list of rules, or none."
                )
        if len(set(map(normalize_rule_name, rules))) < len(rules):
            raise InputError("Two different rules of the axioms have the same name.")
        return Axioms(frozenset(rules))

    def with_rules(self, *rules: InferenceRule) -> Axioms:
        """Return the union of these axioms and `rules`."""
        return Axioms(self.rules.union(rules)) if rules else self

    def without_further_rules(self) -> Axioms:
        """Return the subset that consists of rules of a compositional graphoid."""
        return Axioms(self.rules & COMPOSITIONAL_GRAPHOID.rules)

    @property
    def has_further_rules(self) -> bool:
        """Whether a rule beyond the six of a compositional graphoid is in force."""
        return not self.rules <= COMPOSITIONAL_GRAPHOID.rules

    @property
    def has_disjunctive_rules(self) -> bool:
        """Whether a proof may split into cases."""
        return any(rule.is_disjunctive for rule in self.rules)

    @property
    def further_rules(self) -> list[InferenceRule]:
        """The rules beyond the six of a compositional graphoid, in display order."""
        return [rule for rule in self.sorted_rules if rule not in COMPOSITIONAL_GRAPHOID.rules]

    @property
    def user_rules(self) -> list[InferenceRule]:
        """The rules that are not built in, by name."""
        return sorted(self.rules.difference(BUILTIN_RULES))

    @property
    def sorted_rules(self) -> list[InferenceRule]:
        """The built-in rules in display order, then the others by name."""
        return [rule for rule in BUILTIN_RULES if rule in self.rules] + self.user_rules

    @property
    def includes_semigraphoid(self) -> bool:
        """Whether the four semigraphoid rules are in force, with or without others.

        This justifies using their consequences. It never justifies "not derivable".
        """
        return self.rules >= SEMIGRAPHOID.rules

    @property
    def is_supported_by_closure_engine(self) -> bool:
        """Whether the rules are the semigraphoid ones, plus at most intersection and composition.

        The closure engine and its shortcuts are complete for exactly these sets.
        """
        return SEMIGRAPHOID.rules <= self.rules <= COMPOSITIONAL_GRAPHOID.rules

    def require_supported(self, supported_rules: Iterable[InferenceRule], algorithm: str) -> None:
        """Raise `LimitError` if a rule in force is not among the `supported_rules` of `algorithm`.

        An algorithm with code for each rule calls this, so that it cannot ignore a further rule.
        """
        if unsupported_rules := self.rules.difference(supported_rules):
            raise LimitError(f"The {algorithm} does not support the rule {min(unsupported_rules)}.")

    @property
    def phrase(self) -> str:
        """The axioms inside a sentence: "derivable from the graphoid axioms"."""
        if not self.includes_semigraphoid:
            return f"the rules {self}" if self.rules else "no rules at all"
        name, *further_rules = str(self).split(" + ")
        suffix = f" with {' and '.join(further_rules)}" if further_rules else ""
        return f"the {name} axioms{suffix}"

    def __contains__(self, rule: object) -> bool:
        return rule in self.rules

    def __le__(self, other: Axioms) -> bool:
        return self.rules <= other.rules

    def __ge__(self, other: Axioms) -> bool:
        return other <= self

    def __str__(self) -> str:
        """Format the axioms in the syntax of the `axioms` command."""
        if not self.includes_semigraphoid:
            return ", ".join(self.sorted_rules) or "none"
        name, base = next(entry for entry in AXIOM_SYSTEMS.items() if entry[1] <= self)
        return " + ".join([name, *(rule for rule in self.sorted_rules if rule not in base)])


SEMIGRAPHOID = Axioms(
    frozenset({Rule.SYMMETRY, Rule.DECOMPOSITION, Rule.WEAK_UNION, Rule.CONTRACTION})
)
GRAPHOID = SEMIGRAPHOID.with_rules(Rule.INTERSECTION)
COMPOSITIONAL_GRAPHOID = GRAPHOID.with_rules(Rule.COMPOSITION)
GAUSSOID = COMPOSITIONAL_GRAPHOID.with_rules(Rule.WEAK_TRANSITIVITY)
#: The named sets of rules, largest first.
AXIOM_SYSTEMS = frozendict(gaussoid=GAUSSOID, graphoid=GRAPHOID, semigraphoid=SEMIGRAPHOID)


def normalize_rule_name(name: str) -> str:
    """Return `name` in lower case, without spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]", "", name).casefold()


_RULES_BY_KEYWORD = frozendict(
    {
        "none": frozenset[InferenceRule](),
        **{name: axioms.rules for name, axioms in AXIOM_SYSTEMS.items()},
        "compositionalgraphoid": COMPOSITIONAL_GRAPHOID.rules,
        "compositionalsemigraphoid": SEMIGRAPHOID.rules | {Rule.COMPOSITION},
        **{normalize_rule_name(rule): frozenset({rule}) for rule in BUILTIN_RULES},
    }
)
