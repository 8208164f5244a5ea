"""Each number in the tables of docs/limits.md equals the constant that enforces it."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

PAGE = Path(__file__).parent.parent / "docs" / "limits.md"
SUPERSCRIPT_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
UNIT_SIZES = {"": 1, "MB": 10**6, "MiB": 2**20, "GiB": 2**30}
NUMBER = re.compile(r"\b([0-9]+(?:,[0-9]{3})*)([⁰¹²³⁴-⁹]*)(?: (MB|MiB|GiB))?")
NOT_A_LIMIT = re.compile(r"`.*?`|exit status \d")

# The key is the start of a row's first cell. The constants are in the order of the row's numbers.
CONSTANTS_BY_LABEL = {
    "Time": ["core.limits:DEFAULT_TIMEOUT_SECONDS"],
    "Memory": ["core.limits:MAX_MEMORY_BYTES"],
    "Items in a list": [
        "core.limits:DEFAULT_MAX_LIST_LENGTH",
        "graphs.results.listing:MAX_MEAN_NAMES_PER_ITEM",
    ],
    "`undo`": ["session.snapshot:MAX_HISTORY_LENGTH"],
    "Scripts that `run`": ["session.commands.files:MAX_RUN_DEPTH"],
    "Nested brackets": ["parser.lexer:MAX_NESTING_DEPTH"],
    "A name without": ["core.names:MAX_NAME_LENGTH"],
    "Names in the ranges": ["notation.set_builder:MAX_NAMES_IN_RANGES"],
    "Links that arrows": ["language.chains:MAX_LINK_COUNT"],
    "Factors": ["notation.products:MAX_FACTOR_COUNT"],
    "A product of potentials": [
        "notation.potentials:MAX_VARIABLE_COUNT",
        "notation.potentials:MAX_SEPARATOR_COUNT",
    ],
    "Known names": ["notation.name_validation:_MAX_SCANNED_NAME_COUNT"],
    "An exact number": ["core.limits:MAX_DIGIT_COUNT"],
    "An expression": [
        "notation.arithmetic_builder:MAX_EXPRESSION_DEPTH",
        "distributions.algebra.evaluation:MAX_TERM_COUNT",
        "distributions.algebra.evaluation:MAX_DEGREE",
    ],
    "Memory for one closure": ["reasoning.closure.representations.protocol:MAX_CLOSURE_BYTES"],
    "Inferences": ["reasoning.closure.trace:MAX_INFERENCE_COUNT"],
    "A list of rules": ["reasoning.proofs.best_first_search:MAX_VARIABLES_FOR_AXIOM_LIST"],
    "A [further rule]": ["reasoning.rule_engine.api:MAX_VARIABLE_COUNT"],
    "A rule's premises": [
        "core.rules:MAX_PATTERN_COUNT",
        "core.rules:MAX_PATTERN_COUNT",
        "reasoning.rule_engine.proof_extraction:MAX_CASE_DEPTH",
    ],
    "`check`": ["model.rule_violations:MAX_VARIABLE_COUNT"],
    "`count relations up": ["reasoning.closure.relation_counting:MAX_RELATIONS_FOR_ORBIT_COUNT"],
    "`count relations`": [
        "reasoning.closure.relation_counting:MAX_VARIABLE_COUNT",
        "reasoning.closure.model_counting:MAX_BDD_NODE_COUNT",
    ],
    "`--backend z3`": [
        "reasoning.z3_backend:MAX_VARIABLES_FOR_ELEMENTARY_ENCODING",
        "reasoning.z3_backend:MAX_VARIABLES_FOR_COMPOUND_ENCODING",
    ],
    "A search for graphs": ["maps.sat.cegar:MAX_SAT_NODE_COUNT"],
    "Trying every statement": [
        "model.enumeration:MAX_ENUMERATED_VARIABLE_COUNT",
        "model.enumeration:MAX_ENUMERATED_STATEMENT_COUNT",
    ],
    "Further blankets": ["model.results.blanket:MAX_ALTERNATIVE_BLANKET_COUNT"],
    "A counterexample": ["reasoning.counterexamples.problem:MAX_TABLE_CELLS"],
    "The numerical search": [
        "reasoning.counterexamples.strategies:_NUMERICAL_SEARCH_VARIABLE_COUNTS",
        "reasoning.counterexamples.numerical_search:MAX_STEPS",
        "reasoning.counterexamples.numerical_search:MAX_STEPS_AFTER_CONVERGENCE",
    ],
    "A counterexample under": ["kernel.distribution:MAX_VARIABLES_FOR_RULE_CHECK"],
    "An entropy proof": [
        "reasoning.entropy.identities:MAX_VARIABLES",
        "reasoning.entropy.saturation:MAX_VARIABLES_FOR_SATURATION",
    ],
    "A sufficient statistic": [
        "reasoning.entropy.sufficient_statistics:_VARIABLE_COUNTS",
        "reasoning.entropy.sufficient_statistics:MAX_STATISTICS",
        "reasoning.entropy.chase:MAX_OUTCOMES",
    ],
    "A graph or a covariance": [
        "reasoning.counterexamples.class_refutation:MAX_RELEVANT_VARIABLES",
        "reasoning.counterexamples.class_refutation:MAX_MATRIX_VARIABLES",
        "reasoning.class_evidence:MAX_GRAPH_STEPS",
    ],
    "The smallest refuting": [
        "reasoning.counterexamples.class_refutation:MAX_VARIABLES_FOR_SMALLEST_GRAPH",
        "reasoning.counterexamples.class_refutation:MAX_MINIMIZATION_STEPS",
    ],
    "Entropy in cases": ["reasoning.entropy.case_analysis:MAX_VARIABLES_FOR_CASES"],
    "A clash that is valid": [
        "reasoning.results.consistency:MAX_VARIABLES_FOR_VALID_CONTRADICTION"
    ],
    "Deriving with weak": ["reasoning.case_rules:MAX_VARIABLES_FOR_CASE_RULES"],
    "`count` in a graph": [
        "graphs.separation.counting:MAX_COUNTED_VARIABLE_COUNT",
        "graphs.separation.counting:MAX_CREATED_NODE_COUNT",
    ],
    "The D-map part": ["distributions.model.directed:MAX_VARIABLES_FOR_GENERATOR_SEARCH"],
    "Names in a list": ["graphs.results.markov:MAX_MARKOV_NAME_COUNT"],
    "Edges of a moral": [
        "graphs.moral_graph:MAX_MORAL_EDGE_COUNT",
        "graphs.chordality:MAX_FILL_EDGE_COUNT",
    ],
    "Links that `project`": ["graphs.subgraphs:MAX_PROJECTED_LINK_COUNT"],
    "Variables for which `isomorph`": ["maps.api:MAX_VARIABLES_FOR_MIXED_MAP_HINT"],
    "Cliques": ["graphs.cliques:MAX_CLIQUE_COUNT"],
    "Symbols": ["distributions.algebra.evaluation:MAX_SYMBOL_COUNT"],
    "Pairs of terms": ["distributions.algebra.rational_functions:MAX_TERM_PRODUCT_COUNT"],
    "A table during": [
        "distributions.discrete.elimination_order:MAX_CELL_COUNT",
        "distributions.discrete.variable_elimination:MAX_EXACT_CELL_COUNT",
    ],
    "`distribution`": ["distributions.discrete.conditioning:MAX_CONDITIONAL_ROW_COUNT"],
    "Models whose arithmetic": [
        "distributions.discrete.expansions:_MAX_ROW_COUNT",
        "distributions.discrete.expansions:_MAX_FACTOR_COUNT",
        "distributions.discrete.expansions:_MAX_CELL_COUNT",
    ],
    "Nodes for which `equivalent`": [
        "graphs.results.equivalence_criterion:_MAX_NODE_COUNT",
        "maps.results.maps:_MAX_NODES_FOR_BOUNDARY_TESTS",
    ],
    "`covariance`": ["distributions.model.gaussian:MAX_COVARIANCE_VARIABLE_COUNT"],
    "A Gaussian from": ["distributions.linear.matrices:MAX_MATRIX_SIZE"],
    "The check that a matrix": [
        "distributions.model.gaussian:MAX_VARIABLES_FOR_FAITHFULNESS_SEARCH"
    ],
    "The search for statements that": [
        "distributions.linear.rounding_bound:MAX_VARIABLES_FOR_EXHAUSTIVE_PROBE"
    ],
    "A comparison": ["distributions.discrete.comparisons:MAX_COMBINATION_COUNT"],
    "A script, graph": ["util.file_io:MAX_TEXT_BYTES"],
    "A gzipped data": ["formats.tables.tabular_data:MAX_UNZIPPED_BYTES"],
    "Rows of data": [],
    "Links in a graph file": ["formats.graph_builder:MAX_LINK_COUNT"],
    "Nested braces": [
        "formats.graph_text.parsing:MAX_NESTING_DEPTH",
        "formats.xml_document:MAX_NESTING_DEPTH",
    ],
    "Tags": ["formats.xml_document:MAX_TAG_COUNT"],
    "A workbook": [
        "formats.tables.workbook:MAX_WORKBOOK_BYTES",
        "formats.tables.workbook:MAX_CELL_COUNT",
        "util.file_io:MAX_TEXT_BYTES",
    ],
    "Cells that XDSL": ["formats.networks.flat_tables:MAX_GENERATED_CELL_COUNT"],
    "Rows that BIF": [
        "formats.networks.bif:MAX_DEFAULT_ROW_COUNT",
        "formats.serializers.networks:_MAX_MISSING_ROW_COUNT",
    ],
    "Values of a discrete": ["data.column_types:MAX_STATE_COUNT"],
    "Cells in all fitted": ["data.estimators:MAX_CELL_COUNT"],
    "A prior": ["data.fitting:MAX_PRIOR"],
    "`draw`": ["render.pictures:MAX_ELEMENT_COUNT"],
    "Pictures inside": [
        "render.markup:MAX_PICTURES_PER_ANSWER",
        "render.pictures:MAX_INLINE_ELEMENT_COUNT",
    ],
    "A command in the page": [
        "workbench.capabilities:TIMEOUT_SECONDS",
        "workbench.capabilities:MAX_LIST_LENGTH",
    ],
    "A script; an opened file": [
        "workbench.capabilities:MAX_SCRIPT_LENGTH",
        "workbench.capabilities:MAX_FILE_BYTES",
    ],
    "The graph editor": ["workbench.capabilities:MAX_EDITOR_NODE_COUNT"],
}


def read_limit_rows():
    rows = re.findall(r"(?m)^\| (.+?) \| (.+) \|$", PAGE.read_text("utf-8"))
    return {label: text for label, text in rows if label != "What"}


def parse_numbers(text):
    return [
        int(digits.replace(",", "")) ** int(exponent.translate(SUPERSCRIPT_DIGITS) or 1)
        * UNIT_SIZES[unit]
        for digits, exponent, unit in NUMBER.findall(NOT_A_LIMIT.sub("", text))
    ]


def resolve_constants(names):
    values = []
    for name in names:
        value = resolve_name(f"semigraphoid.{name}")
        values.extend(value if isinstance(value, tuple) else [value])
    return values


def get_case_limit_on_five_variables():
    return resolve_name("semigraphoid.reasoning.entropy.case_analysis:MAX_CASE_STEPS") // 2**5


@pytest.mark.parametrize(("label", "text"), read_limit_rows().items(), ids=read_limit_rows())
def test_documented_limit_equals_its_constants(label, text):
    keys = [key for key in CONSTANTS_BY_LABEL if label.startswith(key)]
    assert keys, f"add the row {label!r} to CONSTANTS_BY_LABEL"
    expected = resolve_constants(CONSTANTS_BY_LABEL[max(keys, key=len)])
    if label.startswith("Entropy in cases"):
        expected.append(get_case_limit_on_five_variables())
    assert parse_numbers(text) == expected


def test_every_listed_constant_has_a_row():
    labels = read_limit_rows()
    assert [
        key for key in CONSTANTS_BY_LABEL if not any(label.startswith(key) for label in labels)
    ] == []
