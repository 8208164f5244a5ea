"""One equation of a linear Gaussian network."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from semigraphoid.core.errors import InputError, format_suggestion, require_known_names
from semigraphoid.core.expression import Expression
from semigraphoid.core.names import quote_name, sort_names, to_quoted_literal
from semigraphoid.distributions.algebra.evaluation import (
    LinearForm,
    evaluate_linear_forms,
    to_expression,
)
from semigraphoid.distributions.algebra.scalars import Value, format_scalar, is_symbolic
from semigraphoid.distributions.algebra.symbol_names import (
    collect_unquoted_symbols,
    find_embedded_products,
    find_embedded_variables,
    find_similar_variables,
)
from semigraphoid.distributions.validation import require_distinct


@dataclass(frozen=True)
class Equation:
    """variable = intercept + Σ coefficient · parent + noise of this variance."""

    variable: str
    intercept: Value
    coefficients: Mapping[str, Value]
    variance: Value

    @property
    def parents(self) -> tuple[str, ...]:
        """The variables on the right side."""
        return tuple(self.coefficients)

    @property
    def parameters(self) -> tuple[Value, ...]:
        """The intercept, the coefficients and the variance."""
        return (self.intercept, *self.coefficients.values(), self.variance)

    def replace_parameters(self, parameters: Iterable[Value]) -> Equation:
        """Return an equation with the same parents and these `parameters`."""
        intercept, *weights, variance = parameters
        coefficients = dict(zip(self.coefficients, weights, strict=True))
        return Equation(self.variable, intercept, coefficients, variance)


def build_equations(
    variables: Sequence[str], equations: Iterable[tuple[str, Expression | str]]
) -> list[Equation]:
    """Return an equation for each of `variables`. One not in `equations` is noise of variance 1."""
    require_distinct(variables, "The variable {} is listed twice.")
    equations = list(equations)
    require_known_names((name for name, _ in equations), set(variables))
    require_distinct((name for name, _ in equations), "{} has two equations.")
    sides = {name: to_expression(side) for name, side in equations}
    _reject_similar_symbols(variables, sides.values())
    equation_by_name = {name: Equation(name, 0, {}, 1) for name in variables}
    forms = dict(zip(sides, evaluate_linear_forms(sides.values(), variables), strict=True))
    _reject_embedded_variables(variables, sides, forms)
    for name, form in forms.items():
        if form.variance is None and is_symbolic(form.constant):
            raise _build_symbol_term_error(name, form, variables)
        variance = 1 if form.variance is None else form.variance
        equation_by_name[name] = Equation(name, form.constant, form.coefficients, variance)
    return list(equation_by_name.values())


def _build_symbol_term_error(
    variable: str, form: LinearForm, variables: Sequence[str]
) -> InputError:
    """Return the error for the symbolic constant of `form`: a typo, or an unlisted cause."""
    context = f"In the equation of {quote_name(variable)}"
    advice = "If it is a constant, keep it and write out the noise: `+ noise()`."
    symbols = _collect_symbols([form.constant]) - _collect_symbols(form.coefficients.values())
    if not symbols:
        return InputError(
            f"{context}, the term {format_scalar(form.constant)} has a symbol and no variable. "
            f"{advice}"
        )
    symbol = sort_names(symbols)[0]
    suggestion = format_suggestion(symbol, (name for name in variables if name != variable))
    return InputError(
        f"{context}, {quote_name(symbol)} is not a listed variable, and multiplies none."
        f"{suggestion} If {quote_name(symbol)} is random, add it to the list of variables, or "
        f"replace it by noise() if it is an error term. {advice}"
    )


def _collect_symbols(values: Iterable[Value]) -> set[str]:
    return {name for value in values if is_symbolic(value) for name in value.free_symbols}


def _reject_similar_symbols(variables: Sequence[str], sides: Iterable[Expression]) -> None:
    similar_variables = find_similar_variables(collect_unquoted_symbols(sides), variables)
    for symbol, variable in similar_variables.items():
        difference = "only in case" if symbol.casefold() == variable.casefold() else "only slightly"
        raise InputError(
            f"The symbol {quote_name(symbol)} differs from the variable {quote_name(variable)} "
            f"{difference}. Did you mean {quote_name(variable)}? If the symbol is a constant, "
            f"rename it, or write {to_quoted_literal(symbol)} in quotes."
        )


def _reject_embedded_variables(
    variables: Sequence[str], sides: Mapping[str, Expression], forms: Mapping[str, LinearForm]
) -> None:
    """Raise `InputError` for a symbol of an intercept that holds another variable, as aX does."""
    names_by_symbol: dict[str, list[str]] = {}
    for name, form in forms.items():
        if symbols := _collect_symbols([form.constant]):
            symbols -= _collect_symbols(form.coefficients.values())
            for symbol in symbols.intersection(collect_unquoted_symbols([sides[name]])):
                names_by_symbol.setdefault(symbol, []).append(name)
    if not names_by_symbol:
        return
    for symbol, variable, coefficient in chain(
        find_embedded_variables(names_by_symbol, variables),
        find_embedded_products(
            names_by_symbol, variables, collect_unquoted_symbols(sides.values())
        ),
    ):
        # In its own equation, as in X = muX + noise(), a variable cannot be a cause.
        if names_by_symbol[symbol] != [variable]:
            name = quote_name(variable)
            advice = (
                f"A product needs its *, as in {coefficient}*{name}."
                if coefficient
                else f"Did you mean {name}?"
            )
            raise InputError(
                f"The symbol {quote_name(symbol)} contains the variable {name}. {advice} If the "
                f"symbol is a constant, rename it, or write {to_quoted_literal(symbol)} in quotes."
            )
