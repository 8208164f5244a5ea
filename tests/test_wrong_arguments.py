"""Each parameter of the public API, given each kind of wrong value."""

import inspect
import runpy
from contextlib import suppress
from pathlib import Path

import pytest

import semigraphoid as sg

REFERENCE = runpy.run_path(Path(__file__).parents[1] / "scripts/refresh_docs.py")
DAG = sg.DAG([("A", "B"), ("B", "C")])
UNDIRECTED = DAG.skeleton()
RELATION = sg.Relation(["A ⊥ C | B"])
TABLE = sg.Table(["A", "B", "C"], {(0, 0, 0): 1, (1, 1, 1): 1})
GAUSSIAN = sg.Gaussian.written(["A", "B", "C"], {"B": "A"})
NETWORK = sg.fit(DAG, {name: ["0", "1", "0", "1"] for name in "ABC"})
JUDGEMENT = RELATION.prove("C ⊥ A | B")
RECEIVERS = [DAG, UNDIRECTED, DAG.cpdag(), RELATION, TABLE, GAUSSIAN, NETWORK, sg.Session()]
RECEIVERS += [DAG.members(), sg.Statement(x="A", y="B"), sg.generate_exercise("separation")]
WRONG_VALUES = [None, 1.5, object(), [None], [[1.5, None]], {"A": object()}, "A", DAG, TABLE]
# A valid value for each required parameter, by name or by qualified name.
VALID_VALUES = {
    name: value
    for names, value in [
        ("x variable node names start exposures", "A"),
        ("y outcomes", "C"),
        ("claim goal statement text", "A ⊥ C | B"),
        ("model graph other first second answer", DAG),
        ("event independent.first independent.second", "A = 0"),
        ("relation", RELATION),
        ("judgement", JUDGEMENT),
        ("proposed", "true"),
        ("steps records facts queries factors equations", []),
        ("variables", ["A"]),
        ("rows", {0: 1}),
        ("matrix", [[1]]),
        ("frame data", {name: ["0", "1"] for name in "ABC"}),
        ("what", "imap"),
        ("find.kind", "dag"),
        ("markov.kind", "local"),
        ("generate_exercise.kind", "separation"),
        ("blocked.path", ["A", "B"]),
        ("path", "model.dot"),
        ("name rule", "symmetry"),
        ("limit seconds", 5),
    ]
    for name in names.split()
}


def iter_callables():
    for name in sg.__all__:
        value = getattr(sg, name)
        if not inspect.isabstract(value) and name not in REFERENCE["_NAMES_WITHOUT_SIGNATURE"]:
            yield pytest.param(value, id=name)
    for receiver in RECEIVERS:
        for class_name, members in REFERENCE["_MEMBERS"].items():
            for member in members.split() if isinstance(receiver, getattr(sg, class_name)) else ():
                if inspect.isroutine(inspect.getattr_static(receiver, member)) and callable(
                    method := getattr(receiver, member)
                ):
                    yield pytest.param(method, id=f"{type(receiver).__name__}.{member}")


@pytest.mark.parametrize("function", list(iter_callables()))
def test_wrong_arguments_raise_only_input_errors(function, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parameters = inspect.signature(function).parameters
    valid_arguments = {
        name: VALID_VALUES.get(f"{function.__name__}.{name}", VALID_VALUES.get(name))
        for name, parameter in parameters.items()
        if parameter.default is parameter.empty
    }
    failures = {}
    for name in parameters:
        for value in WRONG_VALUES:
            try:
                with suppress(sg.InputError):
                    result = function(**valid_arguments | {name: value})
                    if hasattr(result, "__enter__"):
                        result.__enter__(), result.__exit__(None, None, None)
                    str(result)
            except Exception as error:
                failures[name] = f"{value!r:.20}: {error!r:.60}"
    assert not failures


def test_the_error_names_the_parameter_and_the_expected_type():
    with pytest.raises(sg.InputError, match="`model` of find must be Model, not 'A -> B'"):
        sg.find("A -> B", "imap", "dag")
