"""The classes of distributions and graphs that a claim can be about, as values."""

# Without this, the annotations would trigger the lazy imports.
from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Literal

from semigraphoid.core.errors import EvidenceError, InputError, format_suggestion
from semigraphoid.core.names import Arrow
from semigraphoid.core.rules import GAUSSOID, Axioms, InferenceRule, Rule
from semigraphoid.core.statement import Statement
lazy from semigraphoid.kernel.class_member import check_class_counterexample
lazy from semigraphoid.kernel.covariance import CovarianceMatrix
lazy from semigraphoid.kernel.distribution import Distribution, check_counterexample
lazy from semigraphoid.kernel.graph import LinkGraph

type Counterexample = Distribution | CovarianceMatrix | LinkGraph

_COUNTEREXAMPLE_NOUNS = frozendict(
    distribution="a table", covariance="a covariance matrix", graph="a graph"
)


@dataclass(frozen=True, slots=True)
class ModelClass:
    """A class of models. The defaults describe all discrete distributions.

    `keywords` select the class in a script, and are its keys in a JSON record. `rules` hold in
    every member, beyond the semigraphoid rules. `case_rules` do too, but only proofs use them,
    where the others do not suffice. `qualifiers`, `variable_type` and `plural` name the class.
    `counterexample_key` is the JSON key of a member, and `arrows` are the links of one that is a
    graph. `requirement` tells the user what assuming the class changes.
    """

    keywords: tuple[str, ...] = ()
    rules: frozenset[InferenceRule] = frozenset()
    qualifiers: tuple[str, ...] = ()
    variable_type: str = "discrete"
    has_full_support: bool = False
    case_rules: frozenset[InferenceRule] = frozenset()
    counterexample_key: Literal["distribution", "covariance", "graph"] = "distribution"
    arrows: tuple[Arrow, ...] = ()
    plural: str = field(default="", compare=False)
    requirement: str = field(default="", compare=False)

    @staticmethod
    def parse(text: str) -> ModelClass:
        """Parse the name of a class, such as "gaussian", "DAGs" or "all undirected graphs"."""
        if not isinstance(text, str):
            raise InputError(f"model_class must be the name of a class, not {text!r}.")
        words = re.findall(r"\w+", text.casefold())
        keywords = [_KEYWORD_BY_SYNONYM.get(w, w) for w in words if w not in _FILLER_WORDS]
        unknown_words = [word for word in keywords if word not in MODEL_CLASSES]
        if unknown_words or not (keywords or _DISCRETE_WORDS.intersection(words)):
            suggestion = format_suggestion(" ".join(unknown_words), MODEL_CLASSES)
            *names, last_name = MODEL_CLASSES
            raise InputError(
                f"'{text}' is not a class of models.{suggestion} "
                f"Choose {', '.join(names)} or {last_name}."
            )
        return ModelClass.from_keywords(keywords)

    @staticmethod
    def from_keywords(keywords: Iterable[str]) -> ModelClass:
        """Return the intersection of the classes of `MODEL_CLASSES` that `keywords` name."""
        if not (keywords := set(keywords)):
            return DISCRETE
        ordered_keywords = sorted(keywords, key=list(MODEL_CLASSES).index)
        return reduce(ModelClass._intersect_class, map(MODEL_CLASSES.__getitem__, ordered_keywords))

    @staticmethod
    def from_json(record: Mapping[str, object]) -> ModelClass:
        """Return the class whose keywords are true keys of `record`."""
        return ModelClass.from_keywords(key for key in MODEL_CLASSES if record.get(key) is True)

    @property
    def is_binary(self) -> bool:
        """Whether each variable has at most two values, and so cannot stand for a group."""
        return self.variable_type == "binary"

    @property
    def has_tables(self) -> bool:
        """Whether the members are discrete distributions."""
        return self.counterexample_key == "distribution"

    @property
    def adjective(self) -> str:
        """The words before "distribution", such as "strictly positive discrete"."""
        return " ".join([*self.qualifiers, self.variable_type])

    @property
    def noun(self) -> str:
        """The name of one member, such as "binary distribution" or "DAG"."""
        return self.plural.removesuffix("s") if self.arrows else f"{self.adjective} distribution"

    @property
    def counterexample_noun(self) -> str:
        """The form in which a member is written, such as "a covariance matrix"."""
        return _COUNTEREXAMPLE_NOUNS[self.counterexample_key]

    def select_for_question(self, requested: ModelClass) -> ModelClass:
        """Return the class of a question about `requested`, if this class is assumed.

        Restrictions on tables add up. Otherwise `requested` replaces the assumed class.
        """
        if self.has_tables and requested.has_tables:
            return ModelClass.from_keywords(self.keywords + requested.keywords)
        return requested

    def list_unimplied_rules(self, axioms: Axioms) -> list[InferenceRule]:
        """Return the rules of `axioms` that a member of this class can violate."""
        implied_rules = self.rules | self.case_rules
        return [r for r in axioms.sorted_rules if not (r.is_universal or r in implied_rules)]

    def read_counterexample(self, data: Any) -> Counterexample:
        """Deserialize the JSON value of a member of this class."""
        return self._get_counterexample_type().from_json(data)

    def check_counterexample(
        self,
        model: Counterexample,
        hold: Iterable[Statement],
        fail: Iterable[Statement],
        axioms: Axioms,
    ) -> None:
        """Have the kernel check `model` as a counterexample that is a member of this class."""
        if not isinstance(model, self._get_counterexample_type()):
            raise EvidenceError(
                f"The claim is about every {self.noun}, so it takes {self.counterexample_noun}."
            )
        if isinstance(model, Distribution):
            axioms = Axioms(axioms.rules - self.case_rules)
            check_counterexample(
                model, hold, fail, axioms, positive=self.has_full_support, binary=self.is_binary
            )
        else:
            rules = self.list_unimplied_rules(axioms)
            check_class_counterexample(model, hold, fail, rules, self.arrows)

    def to_json(self) -> dict[str, bool]:
        """Return the keys that the class adds to a JSON record."""
        return dict.fromkeys(self.keywords, True)

    def _get_counterexample_type(self) -> type[Counterexample]:
        if self.has_tables:
            return Distribution
        return LinkGraph if self.arrows else CovarianceMatrix

    def _intersect_class(self, other: ModelClass) -> ModelClass:
        if (self, other) == (POSITIVE, GAUSSIAN):
            # A regular Gaussian has a strictly positive density.
            return replace(other, keywords=self.keywords + other.keywords)
        if not (self.has_tables and other.has_tables):
            raise InputError(f"No model is both {self.keywords[-1]} and {other.keywords[-1]}.")
        is_unrestricted = other.variable_type == DISCRETE.variable_type
        return ModelClass(
            self.keywords + other.keywords,
            self.rules | other.rules,
            self.qualifiers + other.qualifiers,
            self.variable_type if is_unrestricted else other.variable_type,
            self.has_full_support or other.has_full_support,
            self.case_rules | other.case_rules,
        )


DISCRETE = ModelClass()
POSITIVE = ModelClass(
    ("positive",),
    rules=frozenset({Rule.INTERSECTION}),
    qualifiers=("strictly positive",),
    has_full_support=True,
    plural="strictly positive distributions",
    requirement="intersection is in force, and a counterexample must be strictly positive.",
)
BINARY = ModelClass(
    ("binary",),
    variable_type="binary",
    case_rules=frozenset({Rule.BINARY_WEAK_TRANSITIVITY}),
    plural="binary variables",
    requirement="a counterexample must have at most two values for each variable.",
)
GAUSSIAN = ModelClass(
    ("gaussian",),
    rules=GAUSSOID.rules,
    variable_type="regular Gaussian",
    has_full_support=True,
    counterexample_key="covariance",
    plural="Gaussians",
    requirement="the gaussoid rules are in force, and a counterexample is a covariance matrix.",
)
# Separation in undirected graphs is characterised by Pearl and Paz's rules. Composition and weak
# transitivity follow from them, and shorten proofs.
UNDIRECTED = ModelClass(
    ("undirected",),
    rules=GAUSSOID.rules | {Rule.STRONG_UNION, Rule.TRANSITIVITY},
    counterexample_key="graph",
    arrows=("--",),
    plural="undirected graphs",
)
DAG = ModelClass(
    ("dag",),
    rules=GAUSSOID.rules | {Rule.CHORDALITY},
    counterexample_key="graph",
    arrows=("->", "<->"),
    plural="DAGs",
)

#: The classes by keyword, in display order.
MODEL_CLASSES = frozendict(
    {entry.keywords[0]: entry for entry in (POSITIVE, BINARY, GAUSSIAN, UNDIRECTED, DAG)}
)
#: The keywords that `assume` takes.
ASSUMABLE_KEYWORDS = tuple(key for key, entry in MODEL_CLASSES.items() if not entry.arrows)

_KEYWORD_BY_SYNONYM = frozendict(
    gaussians="gaussian", normal="gaussian", normals="gaussian", dags="dag", directed="dag"
)
# Without a keyword, one of these selects all discrete distributions.
_DISCRETE_WORDS = frozenset({"discrete", "distribution", "distributions"})
_FILLER_WORDS = _DISCRETE_WORDS.union(
    {"all", "every", "any", "strictly", "regular", "multivariate", "acyclic"}
    | {noun + s for noun in ("graph", "variable", "model") for s in ("", "s")}
)
