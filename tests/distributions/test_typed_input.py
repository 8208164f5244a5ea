"""Typed tables, networks, Gaussians and events mean what they seem to, or are errors."""

import pytest

from semigraphoid import InputError, Session
from semigraphoid.distributions.model.table import Table
from semigraphoid.session.overview import format_summary

TWO_TABLES = "table T (A) { 0: 1; 1: 3 }; table U (A) { 0: 1; 1: 1 }\n"


def run_script(script):
    return Session().run(script)[-1]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("table T (A, B) { no 0: 1; yes 0: 1; No 1: 1 }", "no and No of A differ only in case"),
        ("table T (A) { (true): 1/2; (TRUE): 1/2 }", 'write "true" and "TRUE" in quotes'),
        ("table T (A, B) { 1 0: 1; 1.0 1: 1 }", "1 and 1.0 of A differ only in spelling"),
        ("table T (A, B) { .5 0: 1; 0.50 1: 1 }", "differ only in spelling"),
        ("table T (A, B) { -1 0: 1; −1 1: 1 }", "differ only in spelling"),
        ("table T (A, B) { 0 0: 1; 1 *: 1 }", "no wildcard"),
        ("table T (A) { x: 30; y: 70; Total: 100 }", "counted twice"),
        ("network N { P(A) { 0: 1/2; 1: 1/2 }; P(B | A) { no | 0: 1; No | 1: 1 } }", "in case"),
        ("network N { P(A) { no: 1 }; P(B | A) { 0 | No: 1 } }", "no and No of A differ"),
        ('network N { P(A) { no: 1 }; P(B | A) { 0 | "No": 1 } }', "values of A are no"),
        ("table T (A, B) { +1 0: 1; 1 1: 1 }", "differ only in spelling"),
        ("table T (A, B) { 0 0: 1; -0 1: 1 }", "differ only in spelling"),
        ("table T (A, B) { -1 0: 1; –1 1: 1 }", "differ only in spelling"),
        ("table T (A, B) { 0.5 0: 1; 1/2 1: 1 }", "differ only in spelling"),
        ("table T (A, B) { 1000 0: 1; 1e3 1: 1 }", "differ only in spelling"),
        ("table T (A, B) { a1 0: 1; a_1 1: 1 }", "differ only in spelling"),
        ("table T (A, B) { a^1 0: 1; a¹ 1: 1 }", "differ only in spelling"),
        ("network N { P(A) { +1: 0.3 }; P(B | A) { 1 | 1: 0.2; 1 | +1: 0.5 } }", "in spelling"),
        ("network N { P(A = y) = 0.3; P(B = 1 | A = y) = 1; P(B = 1 | A = Y) = 0 }", "in case"),
        (
            "network N { P(A = x) = 0.3; P(B = x | A = x) = 0.2; P(B = x | A = y) = 0.5 }",
            r"other value of B is unknown.* P\(B = VALUE \| A = x\) = 4/5",
        ),
        ("network N { P(A) { x: 3 } }", "sums to 3"),
        ("network N { P(A) { 1: 0.3 }; P(B | A) { T | 0: 0.3; true | 1: 0.5 } }", "synonyms"),
        ("network N { P(A) { a: 0.3 }; P(B | A) { 1 | a: 0.2; 1 |~a: 0.5 } }", "a negation"),
        ("table T (A) { x: 30; y: 70; Σ: 100 }", "counted twice"),
        (r"gaussian N (X, Y) { Y = \beta_{YX}X + noise() }", "operator"),
        ("gaussian N (Rain, Wet) { Wet = 2*Rian }", r"Did you mean Rain\?.*constant"),
        ("gaussian N (Rain, Wet) { Wet = 2*Rainer }", r"Did you mean Rain\?.*random.*constant"),
        ("table T (A, B) { 0 0: A; 1 1: 1 - A }", "entry holds the variable A"),
        ("network N { P(A) { 0: 1 }; P(B | A) { 0 | 0: A/2; 1 | 0: 1 - A/2 } }", "variable A"),
        ("gaussian N (X, Y) { X = U + e1; Y = U + e2 }", "U is not a listed variable"),
        ("gaussian N (X, Y) { X = b + noise(); Y = a*(X + U) }", "equation of Y, U is not"),
        ("gaussian N (X, Y) { Y = a*(X - mu) }", "equation of Y, mu is not a listed variable"),
        ("gaussian N (X, Y) { Y = a*(X + 2) }", r"term 2\*a has a symbol and no variable"),
        (TWO_TABLES + "probability P_T(A = 1) in U", "names T and U"),
        (TWO_TABLES + "probability P_x(A = 1) in U", "subscript x"),
        ("graph U { A -- B }; dag G = U", "needs a network or a DAG"),
        (TWO_TABLES + "dag G = T", "needs a graph or a network"),
    ],
)
def test_ambiguous_input_is_rejected(script, message):
    with pytest.raises(InputError, match=message):
        run_script(script)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('table T (A) { "no": 1; "No": 3 }; probability A = No in T', "3/4"),
        ("table T (A, B) { no No: 1; yes Yes: 3 }; probability B = no in T", "1/4"),
        ("table T (G) { AA: 1; Aa: 2; aa: 1 }; probability G = Aa in T", "1/2"),
        ("table T (A) { 1: 1; 01: 1; 10: 1; 100: 1 }; probability A = 01 in T", "1/4"),
        ("table T (A) { none: 1; partial: 2; total: 1 }; probability A = total in T", "1/4"),
        ('table T (A) { x: 1; y: 1; "total": 2 }; probability A = total in T', "1/2"),
        ("table T (A) { -1: 1; +1: 3 }; probability A = 1 in T", "3/4"),
        ("table T (A) { -1: 1; +1: 3 }; probability A in T", "3/4"),
        ("table T (A) { -1: 1; 1: 3 }; probability A = +1 or A = −1 in T", 1),
        ("table T (A) { 0.5: 1; 1: 3 }; probability A = .50 in T", "1/4"),
        ('table T (A) { "+1": 1; "1": 3 }; probability A = +1 in T', "1/4"),
        ("table T (A) { 1/1: 1; 1/2: 2; 2/2: 1 }; probability A = 2/2 in T", "1/4"),
        ("network N { P(A) { T: 0.25; true: 0.75 } }; probability A = T in N", "1/4"),
        ("network N { P(A = +a) = 0.25 }; probability A = -a in N", "3/4"),
        ("gaussian N (X, Y) { X = m + noise(); Y = m + noise() }; holds X ⊥ Y in N", True),
        ("gaussian N (X, Y) { Y = 2 + a*X }; holds X ⊥ Y in N", False),
        (TWO_TABLES + "use U; probability P_T(A = 1)", "3/4"),
        (TWO_TABLES + "probability P_A(A = 1) in T", "3/4"),
        ("gaussian N (X, Y) { Y = 0*X }; holds X ⊥ Y in N", True),
        ("gaussian N (X, Y) { Y = 0*X }; dag G = N; holds X ⊥ Y in G", False),
    ],
)
def test_unambiguous_input_is_accepted(script, expected):
    assert run_script(script).record()["answer"] == expected


@pytest.mark.parametrize("event", [1, ["A = 1"], {"A"}])
def test_event_of_wrong_type_is_rejected(event):
    with pytest.raises(InputError, match="Expected an event"):
        Table(["A"], {0: 1, 1: 1}).probability(event)


@pytest.mark.parametrize("symbol", ["Rian", "rain", "Ran", "Rainn", "RRain", "Rein", "ain", "Wte"])
def test_near_miss_of_variable_is_rejected_unless_quoted(symbol):
    script = "gaussian N (Rain, Wet) {{ Wet = 2*{} + noise(sd=1) }}; holds Rain ⊥ Wet in N"
    with pytest.raises(InputError, match=f'symbol {symbol} differs.*"{symbol}" in quotes'):
        run_script(script.format(symbol))
    assert run_script(script.format(f'"{symbol}"'))


@pytest.mark.parametrize("symbol", ["bRain", "b_Rain", "b1", "w123", "Set", "rate"])
def test_conventional_coefficient_name_is_accepted(symbol):
    script = f"gaussian N (Rain, Wet, X1, V123) {{ Wet = {symbol}*Rain }}; when Rain ⊥ Wet in N"
    assert run_script(script).record()["answer"] == [symbol]


@pytest.mark.parametrize(
    "definition",
    [
        'gaussian M (Rain, "a = b") { "a = b" = "Rian" + "rain"^2*Rain + noise(var="Rein") }',
        'table M (A, p) { A "x: A": "A"*"p"^2; p y: 1 - "A"*"p"^2 }',
        'network M { P(A) { 0: "B"; 1: 1 - "B" }; P(B | A) { A | 0: 1; A | 1: 1 } }',
    ],
)
def test_quoted_symbol_survives_saving(definition, tmp_path):
    original, reopened = Session(), Session()
    original.run(f'{definition}; save "saved.sg"', tmp_path)
    reopened.run((tmp_path / "saved.sg").read_text(encoding="utf-8"), tmp_path)
    assert reopened["M"].record() == original["M"].record()


def test_version_1_script_keeps_symbols_that_resemble_variables():
    session = Session()
    session.run(
        "# semigraphoid script, format version 1\n"
        "gaussian N (Rain, Wet) {\n  Rain = noise(var=1)\n  Wet = 2*Rian + noise(var=1)\n}\n"
        "table T (A) {\n  0: A\n  1: 1 - A\n}\n"
    )
    assert session["N"].holds("Rain ⊥ Wet")
    assert str(session["T"].probability("A = 1").value) == "1 - A"


def test_conditioned_network_is_not_announced_as_table(tmp_path):
    (tmp_path / "n.bif").write_text(
        "network n {}\nvariable A { type discrete [2] { x, y }; }\n"
        "probability (A) { table 0.5, 0.5; }\n"
    )
    session = Session()
    session.run('load N "n.bif"; let Q = N given A = x', tmp_path)
    assert format_summary(session["Q"]) == "a conditioned network on 1 variable"


@pytest.mark.parametrize(
    ("variable", "symbol", "message"),
    [
        ("X", "aX", r"needs its \*, as in a\*X"),
        ("X", "βX", r"β\*X"),
        ("X", "beta_1X", r"beta_1\*X"),
        ("X", "Xβ", r"β\*X"),
        ("X", "a.X", r"a\*X"),
        ("x_1", "b2x1", r"b2\*x_1"),
        ("Rain", "bRain", r"b\*Rain"),
        ("X", "X_i", "Did you mean X"),
        ("X", "X'", "Did you mean X"),
        ("X1", "X_1", "Did you mean X1"),
        ("X_1", "X1", "Did you mean X_1"),
        ("θ", "theta", "Did you mean θ"),
    ],
)
def test_constant_that_contains_a_variable_needs_quotes(variable, symbol, message, tmp_path):
    template = "gaussian N (@, Y) {\n  Y = # + noise(var=1)\n}\n".replace("@", variable)
    bare, quoted = (template.replace("#", text) for text in (symbol, f'"{symbol}"'))
    question = f"holds {variable} ⊥ Y in N"
    with pytest.raises(InputError, match=message):
        run_script(bare)
    Session().run(f'{quoted}save "{tmp_path.as_posix()}/saved.sg"')
    version_2_script = f"# semigraphoid script, format version 2\n{bare}"
    for script in (quoted, (tmp_path / "saved.sg").read_text("utf-8"), version_2_script):
        assert run_script(script + question).record()["answer"] is True


@pytest.mark.parametrize(
    "side", ["mu_X", "beta_XY", "b0", "muY", "Y_0", "mu", "intercept", "bX*X", "bX*(X - 1)"]
)
def test_conventional_symbol_needs_no_quotes(side):
    script = f"gaussian N (X, Y, b, t, u) {{ Y = {side} + noise(var=sX) }}; holds X ⊥ Y in N"
    assert run_script(script).record()["answer"] == ("*" not in side)


@pytest.mark.parametrize(
    "template",
    [
        "gaussian N (X, Z, Y) {\n  Z = @*X\n  Y = #*X - Z\n}\n",
        "table N (X, Y) {\n  0 0: @/2\n  0 1: 1/2 - @/2\n  1 0: #/2\n  1 1: 1/2 - #/2\n}\n",
        "network N {\n  P(X) {\n    1: 1/2\n  }\n  P(Y | X) {\n    1 | 0: @; 1 | 1: #\n  }\n}\n",
    ],
)
@pytest.mark.parametrize(("first", "second"), [("b1", "b_1"), ("theta", "θ")])
def test_two_spellings_of_a_symbol_need_quotes(template, first, second, tmp_path):
    def fill_template(left, right):
        return template.replace("@", left).replace("#", right)

    bare, quoted = fill_template(first, second), fill_template(f'"{first}"', f'"{second}"')
    with pytest.raises(InputError, match="differ only in spelling"):
        run_script(bare)
    Session().run(f'{quoted}save "{tmp_path.as_posix()}/saved.sg"')
    saved_script = (tmp_path / "saved.sg").read_text("utf-8")
    version_2_script = f"# semigraphoid script, format version 2\n{bare}"
    for script in (saved_script, version_2_script, fill_template("σ", "Σ")):
        assert run_script(f"{script}holds X ⊥ Y in N").record()["answer"] is False
