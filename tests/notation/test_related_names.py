"""Names that are values, functions or look-alikes of other variables, and runs of digits."""

import pytest

from semigraphoid import DAG, InputError, Session, Statement
from semigraphoid.notation.parsing import parse_claim
from semigraphoid.notation.printing import Notation, format_claim

PAIRS = [
    ("x^0", "X"),
    ("x_1^0", "X_1"),
    ("rain^1", "Rain"),
    ("x_1", "X"),
    ("x0", "X"),
    ("1_A", "A"),
    ("X^2", "X"),
    ("2X", "X"),
    ("X^c", "X"),
    (r"\bar{X}", "X"),
    ("\N{CYRILLIC CAPITAL LETTER HA}", "X"),
    ("\N{GREEK CAPITAL LETTER CHI}", "X"),
    ("X2X3", "X2"),
    ("ξ2ξ3", "ξ3"),
    ("X_{B,D}", "X_D"),
    ("X_BD", "X_B"),
    ("X_1^4", "X_2"),
    ("X_{-1}", "X_1"),
    ("X^n", "X"),
    ("X^complement", "X"),
    ("Aᶜ", "A"),
    ("Ā", "A"),
    ("B\N{COMBINING MACRON}", "B"),
    ("X_1", "X1"),
    ("smoke_level_2", "smoke_level2"),
    ("varepsilon", "epsilon"),
    ("theta1", "θ_1"),
    ("\N{MICRO SIGN}", "mu"),
]
INDICATORS = [(name, "X") for name in ("1_{X=0}", r"\mathbb{1}_{X=0}", "1(X=0)", "I_{Z=1,X=0}")]


def get_answer(script):
    return Session().run(script)[-1].answer


@pytest.mark.parametrize(
    ("name", "base"), [*PAIRS, ("h(x)", "X"), ("h(2X)", "X"), *INDICATORS, ("23", "2")]
)
@pytest.mark.parametrize(
    "script",
    ["prove {1} ⊥ W => {0} ⊥ W", "assume {0} ⊥ W; prove {1} ⊥ W", "assume {1} ⊥ W; prove {0} ⊥ W"],
)
def test_a_related_name_is_refused_in_either_order(name, base, script):
    with pytest.raises(InputError, match=r"two readings|look the same|only in spelling"):
        get_answer(script.format(name, base))


@pytest.mark.parametrize(("name", "base"), PAIRS)
def test_quoted_or_declared_names_are_separate_variables(name, base):
    assert get_answer(f'assume "{name}" ⊥ "{base}"; prove {base} ⊥ {name}') == "derivable"
    assert get_answer(f"variables {name}, {base}; prove {base} ⊥ {name}") == "refuted"


@pytest.mark.parametrize(("name", "base"), [*PAIRS, *INDICATORS, ("23", "2")])
@pytest.mark.parametrize("notation", [Notation(), Notation(letters=True)])
def test_printed_names_round_trip(name, base, notation):
    statement = Statement(x=name, y=base)
    assert parse_claim(format_claim(statement, notation), notation=notation) == statement


@pytest.mark.parametrize(
    "text",
    [
        "Y^0, Y^1, Y^2 ⊥ A | Y",
        "X_1 ⊥ X",
        "x^0 ⊥ Y",
        "Y(a) ⊥ A",
        "Y(X=1) ⊥ X",
        "A' ⊥ A",
        "X1 ⊥ X",
        "U_X ⊥ U_{XY}",
        "X_{1,1} ⊥ X_{1,2}",
        "X_{-1}, X_0 ⊥ X_1",
        "T2D ⊥ D",
        "X1_2 ⊥ X12",
    ],
)
def test_potential_outcomes_and_unrelated_names_are_accepted(text):
    assert len(parse_claim(text).y) == 1


@pytest.mark.parametrize("nodes", [("X1", "X_1"), ("theta", "θ")])
def test_variant_nodes_need_quotes_and_are_printed_with_them(nodes):
    with pytest.raises(InputError, match="only in spelling"):
        DAG.parse(" -> ".join(nodes))
    assert '"{}" -> "{}"'.format(*nodes) in str(DAG([nodes]))


def test_edited_session_of_format_2_is_not_requoted():
    header = "# semigraphoid script, format version 2"
    assert get_answer(f"{header}\nassume x₁ ⊥ Y\nprove Y ⊥ x_1") == "derivable"


def test_the_error_for_a_function_offers_no_separate_variable():
    with pytest.raises(InputError, match="a function of the variable X") as caught:
        get_answer("prove if X ⊥ Y | Z then H(X) ⊥ Y | Z")
    assert "quotes" not in caught.value.message


@pytest.mark.parametrize(
    ("script", "names"),
    [
        ("1 ⊥ 23 | 4", "2 3"),
        ("variables 1234; 1 ⊥ 23", "2 3"),
        ('1 ⊥ "23"', "23"),
        ("variables 1, 2, 12; 1 ⊥ 12", "12"),
        ("variables 1, …, 12; 1 ⊥ 10, 12", "10 12"),
        ("1 ⊥ 9, …, 12", "9 10 11 12"),
        ("A ⊥ B23", "B23"),
    ],
)
def test_digits_under_notation_letters(script, names):
    session = Session()
    session.run(f"notation letters; {script}")
    assert session["assumptions"].premises[0].y == set(names.split())


@pytest.mark.parametrize("script", ["1 ⊥ 20", "1 ⊥ 22", '1 ⊥ "14"; 1 ⊥ 23'])
def test_digits_that_could_be_a_number_are_refused(script):
    with pytest.raises(InputError, match="two readings"):
        get_answer(f"notation letters; {script}")


@pytest.mark.parametrize(
    "script",
    [
        "variables 1, …, 12; assume 1 ⊥ 12",
        'assume 1 ⊥ "12"',
        "assume 10 ⊥ 3; assume 1 ⊥ 12",
        "assume 1 ⊥ 12, 11",
    ],
)
def test_numbered_variables_are_not_joined_digits(script):
    assert get_answer(f"{script}; prove 12 ⊥ 1") == "derivable"


def test_saved_session_with_related_names_reopens(tmp_path):
    path = tmp_path / "saved.sg"
    names = '"12", "1", "x0", "X", "1_A", "A"'
    Session().run(f'assume {names} ⊥ W; relation R {{ {names} ⊥ W }}; save "{path.as_posix()}"')
    assert get_answer(f'run "{path.as_posix()}"; holds 12, x0 ⊥ W in R') is True


@pytest.mark.parametrize(("name", "base"), [("x0", "X"), ("x_1", "X"), ("1_A", "A"), ("12", "1")])
def test_related_names_in_format_1_session_reopen(name, base, tmp_path):
    old_path, new_path = tmp_path / "old.sg", tmp_path / "new.sg"
    header = "# semigraphoid script, format version 1\nnotation words; notation condition middle"
    old_path.write_text(f"{header}\nassume {name} ⊥ W\nassume {base} ⊥ W\n", "utf-8")
    Session().run(f'run "{old_path.as_posix()}"; save "{new_path.as_posix()}"')
    assert get_answer(f'run "{new_path.as_posix()}"; prove W ⊥ {name}') == "derivable"
