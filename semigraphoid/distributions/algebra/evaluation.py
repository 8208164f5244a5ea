"""Evaluates user-supplied numbers and expressions to exact values, within size limits."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from numbers import Rational, Real

from semigraphoid.core.errors import ArgumentTypeError, InputError, LimitError
from semigraphoid.core.expression import (
    Expression,
    Negation,
    Noise,
    Number,
    Operation,
    Symbol,
    iter_subexpressions,
)
from semigraphoid.core.limits import check_deadline
from semigraphoid.core.names import quote_name, to_quoted_literal
from semigraphoid.distributions.algebra.floats import recover_exact_value
from semigraphoid.distributions.algebra.scalars import (
    Value,
    check_digit_count,
    divide_values,
    format_scalar,
    is_negative,
    is_symbolic,
)
from semigraphoid.distributions.algebra.symbol_names import collect_unquoted_symbols
from semigraphoid.util.string_escapes import reject_escaped_commands
lazy from semigraphoid.distributions.algebra.rational_functions import (
    RationalFunction,
    create_symbols,
)
lazy from semigraphoid.notation.parsing import parse_expression

type Weight = Value | Decimal | str | Expression

MAX_SYMBOL_COUNT = 1_000
MAX_TERM_COUNT = 2_000
MAX_DEGREE = 200


@dataclass(frozen=True, slots=True)
class LinearForm:
    """A `constant`, plus variables times their `coefficients`, plus noise of this `variance`."""

    constant: Value
    coefficients: Mapping[str, Value]
    variance: Value | None = None

    @property
    def is_random(self) -> bool:
        return bool(self.coefficients) or self.variance is not None


def evaluate_weights(weights: Iterable[Weight], variables: Collection[str] = ()) -> list[Value]:
    """Return the exact value of each of `weights`.

    A float counts as the short number that it rounds, or else as its decimal: 1 - 0.9 is 1/10.
    An unquoted symbol that has the name of one of `variables` is an `InputError`.
    """
    weights = list(weights)
    parse_cache: dict[str, Value | Expression] = {}
    parsed_weights = [
        w if type(w) is int or type(w) is Fraction else _parse_weight(w, parse_cache)
        for w in weights
    ]
    trees = {id(tree): tree for tree in parsed_weights if isinstance(tree, Expression)}
    for name in collect_unquoted_symbols(trees.values()):
        if name in variables:
            raise InputError(
                f"An entry holds the variable {quote_name(name)}, but an entry is a number and "
                "cannot depend on a variable. Write out the entry of each row. For a constant "
                f"with this name, write {to_quoted_literal(name)} in quotes."
            )
    forms = dict(zip(trees, evaluate_linear_forms(trees.values(), ()), strict=True))
    if any(form.is_random for form in forms.values()):
        raise InputError("Only an equation of a gaussian can hold noise.")
    return [
        forms[id(item)].constant if isinstance(item, Expression) else item
        for item in parsed_weights
    ]


def to_expression(expression: Expression | str) -> Expression:
    """Return `expression`, parsed if it is a string."""
    if isinstance(expression, Expression):
        return expression
    if not isinstance(expression, str):
        raise ArgumentTypeError(f"Expected an expression such as '2*X', not {expression!r}.")
    reject_escaped_commands(expression)
    return parse_expression(expression)


def evaluate_linear_forms(
    expressions: Collection[Expression], variables: Collection[str]
) -> list[LinearForm]:
    """Return the linear form of each of `expressions`. A name not in `variables` is a symbol."""
    nodes = [list(iter_subexpressions(expression)) for expression in expressions]
    names = {node.name for tree in nodes for node in tree if isinstance(node, Symbol)}
    form_by_name = {name: LinearForm(0, {name: 1}) for name in names.intersection(variables)}
    if names := names - form_by_name.keys():
        if len(names) > MAX_SYMBOL_COUNT:
            raise LimitError(
                f"At most {MAX_SYMBOL_COUNT:,} symbols are supported; the model has {len(names):,}."
            )
        form_by_name |= {
            name: LinearForm(symbol, {}) for name, symbol in create_symbols(names).items()
        }
    return [_evaluate_postorder(tree, form_by_name) for tree in nodes]


def evaluate_at_point(nodes: list[Expression], point: Mapping[str, Value]) -> Value:
    """Return the value of the expression with these post-order `nodes`, for the symbols' values."""
    form = _evaluate_postorder(nodes, {name: LinearForm(v, {}) for name, v in point.items()})
    return form.constant


def _parse_weight(weight: Weight, parse_cache: dict[str, Value | Expression]) -> Value | Expression:
    match weight:
        case Number(value):
            return value
        case Operation("/", Number(numerator), Number(denominator)) if denominator:
            return divide_values(numerator, denominator)
    if isinstance(weight, Expression):
        return weight
    if isinstance(weight, str):
        if weight not in parse_cache:
            parse_cache[weight] = to_expression(weight)
        return parse_cache[weight]
    if isinstance(weight, Rational):
        return Fraction(int(weight.numerator), int(weight.denominator))
    if isinstance(weight, float) and isfinite(weight) and (exact := recover_exact_value(weight)):
        return exact
    if isinstance(weight, (Real, Decimal)) and (decimal := Decimal(str(weight))).is_finite():
        check_digit_count(abs(decimal.adjusted()) / 0.3)
        return Fraction(decimal)
    if not isinstance(weight, RationalFunction):
        raise InputError(f"Expected a finite number or an expression, not {weight!r}.")
    return weight


def _evaluate_postorder(
    nodes: list[Expression], form_by_name: Mapping[str, LinearForm]
) -> LinearForm:
    stack: list[LinearForm] = []
    for node in nodes:
        check_deadline()
        match node:
            case Number(value):
                stack.append(LinearForm(value, {}))
            case Symbol(name):
                stack.append(form_by_name[name])
            case Negation():
                stack.append(_scale_form(stack.pop(), -1))
            case Noise(kind, size):
                stack.append(
                    _build_noise_form(kind, LinearForm(1, {}) if size is None else stack.pop())
                )
            case Operation(sign):
                right = stack.pop()
                stack.append(_apply_operator(sign, stack.pop(), right))
    return stack[0]


def _apply_operator(operator: str, left: LinearForm, right: LinearForm) -> LinearForm:
    if operator in "+-":
        return _add_forms(left, right if operator == "+" else _scale_form(right, -1))
    if operator == "*" and not left.is_random:
        return _scale_form(right, left.constant)
    if right.is_random or (operator == "^" and left.is_random):
        first, second = (
            next(map(quote_name, side.coefficients), "noise") for side in (left, right)
        )
        term = {"*": f"{first}*{second}", "/": f"dividing by {second}"}.get(operator)
        term = term or f"a power with {first if left.is_random else second}"
        raise InputError(f"An equation must be linear, and {term} is not.")
    if operator == "^":
        return LinearForm(compute_power(left.constant, right.constant), {})
    return _scale_form(left, right.constant if operator == "*" else _invert_value(right.constant))


def _add_forms(left: LinearForm, right: LinearForm) -> LinearForm:
    coefficients = dict(left.coefficients)
    for name, weight in right.coefficients.items():
        coefficients[name] = _check_size(coefficients.get(name, 0) + weight)
    variances = [side.variance for side in (left, right) if side.variance is not None]
    variance = _check_size(sum(variances)) if variances else None
    return LinearForm(_check_size(left.constant + right.constant), coefficients, variance)


def _scale_form(form: LinearForm, factor: Value) -> LinearForm:
    return LinearForm(
        _multiply_values(form.constant, factor),
        {name: _multiply_values(weight, factor) for name, weight in form.coefficients.items()},
        None
        if form.variance is None
        else _multiply_values(_multiply_values(form.variance, factor), factor),
    )


def _build_noise_form(kind: str, size: LinearForm) -> LinearForm:
    if size.is_random:
        raise InputError("The size of a noise must be a constant: it cannot hold a variable.")
    value = size.constant
    if not value or is_negative(value):
        parameter_name = "variance" if kind == "var" else "standard deviation"
        raise InputError(
            f"The {parameter_name} of a noise must be positive, not {format_scalar(value)}."
        )
    return LinearForm(0, {}, value if kind == "var" else _multiply_values(value, value))


def _invert_value(value: Value) -> Value:
    if not value:
        raise InputError("An expression divides by zero.")
    return divide_values(1, value)


def compute_power(base: Value, exponent: Value) -> Value:
    """Return `base` to the integer `exponent`, within the size limits."""
    if not isinstance(exponent, (int, Fraction)) or exponent.denominator != 1:
        raise InputError(f"An exponent must be a whole number, not {format_scalar(exponent)}.")
    if exponent < 0:
        base = _invert_value(base)
    result: Value = 1
    # Exponentiation by squaring hits a size limit long before it computes a huge power.
    for bit in f"{abs(int(exponent)):b}":
        result = _multiply_values(result, result)
        if bit == "1":
            result = _multiply_values(result, base)
    return result


def _multiply_values(first: Value, second: Value) -> Value:
    return _check_size(first * second)


def _check_size(value: Value) -> Value:
    if isinstance(value, (int, Fraction)):
        check_digit_count(max(abs(value.numerator), value.denominator).bit_length())
    elif is_symbolic(value):
        if value.term_count > MAX_TERM_COUNT or value.degree > MAX_DEGREE:
            raise LimitError(
                f"An expanded expression exceeds the limit of {MAX_TERM_COUNT:,} terms "
                f"of degree up to {MAX_DEGREE}."
            )
        check_digit_count(int(max(value.numer.max_norm(), value.denom.max_norm())).bit_length())
    return value
