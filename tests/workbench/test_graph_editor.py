import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semigraphoid import Session

SCRIPTS = [
    "dag G { A -> C <- B; C -> D }",
    "# before 𝒳\ndag G { # first\n  A -> C <- B # second; }\n  # third\n  C -> D [color=red]\n}",
    'dag G {\n  {A B} -> C\n  D [latent, label="#]"] A [pos="1,2"] C -> # inner\n  D\n}',
    "dag G { A, B, C, D; A <-> B, A -> B; {C, D} [exposure] }",
    "dag G {A->B;B->C;C->D;A->B}",
]
NEW_NAMES = ["E", "blood type", "not", 'a"#b', "X_1"]


def build_edge(source, target, kind="->"):
    return {"source": source, "target": target, "kind": kind}


def read_graph(script):
    session = Session()
    session.run(script)
    graph = session["G"]
    links = {(*arc, "->") for arc in graph.arcs} | {
        (*sorted(pair), "<->") for pair in graph.bidirected
    }
    marks = {(node, mark) for mark, nodes in graph.marks.items() for node in nodes}
    return set(graph.nodes), links, marks


def draw_operation(data, nodes, links, marks):
    """Return an operation, and the graph that it must give."""
    name = data.draw(st.sampled_from(sorted(nodes)))
    new_name = data.draw(st.sampled_from(NEW_NAMES).filter(lambda name: name not in nodes))

    def rename(node):
        return new_name if node == name else node

    renamed_links = {
        (*(sorted if kind == "<->" else list)([rename(a), rename(b)]), kind) for a, b, kind in links
    }
    cases = [
        ({"type": "addNode", "name": new_name, "x": 1, "y": 2}, nodes | {new_name}, links, marks),
        ({"type": "moveNodes", "positions": [{"name": name, "x": 3, "y": 4}]}, nodes, links, marks),
        ({"type": "clearPositions"}, nodes, links, marks),
        (
            {"type": "renameNode", "name": name, "newName": new_name},
            set(map(rename, nodes)),
            renamed_links,
            {(rename(node), mark) for node, mark in marks},
        ),
        (
            {"type": "deleteNode", "name": name},
            nodes - {name},
            {link for link in links if name not in link[:2]},
            {mark for mark in marks if mark[0] != name},
        ),
    ]
    for mark in {mark for node, mark in marks if node == name} or {"outcome"}:
        operation = {"type": "setMark", "name": name, "mark": mark}
        operation["isSet"] = (name, mark) not in marks
        cases.append((operation, nodes, links, marks ^ {(name, mark)}))
    for link in sorted(links):
        operation = {"type": "deleteEdge", "edge": build_edge(*link)}
        cases.append((operation, nodes, links - {link}, marks))
    for other in sorted(nodes - {name}):
        link = (*sorted([name, other]), "<->")
        cases.append(({"type": "addEdge", "edge": build_edge(*link)}, nodes, links | {link}, marks))
    operation, *expected = data.draw(st.sampled_from(cases))
    return operation, tuple(expected)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(script=st.sampled_from(SCRIPTS), data=st.data())
def test_operations_match_a_set_model_and_keep_comments(create_client, script, data):
    client, comments = create_client(), re.findall(r"# .*", script)
    for _ in range(3):
        operation, expected = draw_operation(data, *read_graph(script))
        script = client.edit_graph(script, **operation)
        assert read_graph(script) == expected, script
        assert all(comment in script for comment in comments), script


def test_edits_keep_the_layout_of_the_text(client):
    script = "dag G {\n  A -> C <- B  # collider\n  D\n}"
    script = client.edit_graph(script, type="addEdge", edge=build_edge("C", "D"))
    assert script == "dag G {\n  A -> C <- B  # collider\n  C -> D\n}"
    script = client.edit_graph(
        script, type="replaceEdge", edge=build_edge("B", "C"), newEdge=build_edge("C", "B")
    )
    assert script == "dag G {\n  A -> C -> B  # collider\n  C -> D\n}"


def test_moving_a_node_leaves_the_others_in_position(client):
    script = "dag G { A -> C <- B }"
    expected = client.call("getGraphs", script=script)[0]["nodes"]
    expected[0] |= {"x": 5, "y": -1.5}
    script = client.edit_graph(script, type="moveNodes", positions=[expected[0]])
    assert client.call("getGraphs", script=script)[0]["nodes"] == expected


def test_renaming_updates_only_the_questions_about_the_graph(client):
    script = "dag G { A -> B }\ndag H { A -> B }\nholds A ⊥ B in G\nholds A ⊥ B in H"
    assert client.edit_graph(script, type="renameNode", name="A", newName="Age") == (
        "dag G { Age -> B }\ndag H { A -> B }\nholds Age ⊥ B in G\nholds A ⊥ B in H"
    )


@pytest.mark.parametrize(
    ("operation", "message"),
    [
        ({"type": "addEdge", "edge": build_edge("B", "A")}, "cycle"),
        ({"type": "addEdge", "edge": build_edge("A", "Q")}, "no node named Q"),
        ({"type": "renameNode", "name": "A", "newName": "B"}, "already a node"),
        ({"type": "renameNode", "name": "A", "newName": " "}, "empty"),
    ],
)
def test_invalid_operations_are_rejected(client, operation, message):
    with pytest.raises(client.error_type, match=message):
        client.edit_graph("dag G { A -> B }", **operation)


def test_created_graph_accepts_nodes(client):
    created = client.call("createGraph", script="# empty", kind="dag")
    script = client.apply_edits("# empty", created["edits"])
    script = client.edit_graph(script, type="addNode", x=0, y=1)
    assert script == '# empty\ndag G {\n  A [pos="0,1"]\n}\n'


def test_derived_graph_is_not_editable(client):
    graphs = client.call("getGraphs", script="dag G { A -> C <- B }\nlet M = moral G")
    assert [(graph["name"], graph["isEditable"]) for graph in graphs] == [("G", True), ("M", False)]


def test_node_labels_are_typeset_unless_ambiguous(client):
    [graph] = client.call("getGraphs", script='dag G { x_1; "<sub>&"; "alpha"; "α" }')
    labels = {
        node["name"]: [(part["text"], part["position"]) for part in node["label"]]
        for node in graph["nodes"]
    }
    assert labels["x_1"] == [("x", "baseline"), ("1", "sub")]
    assert labels["<sub>&"] == [("<sub>&", "baseline")]
    assert labels["alpha"] == [("alpha", "baseline")]


def test_oversized_graph_is_listed_with_the_limit(client):
    chain = " -> ".join(f"V{index}" for index in range(201))
    large, small = client.call("getGraphs", script=f"dag G {{ {chain} }}\ndag H {{ A }}")
    assert "201 nodes, and the editor's limit is 200" in large["error"]
    assert (large["nodes"], large["isEditable"], small["error"]) == ([], False, None)


def test_query_gives_path_blockers_and_adjustment(client):
    def query_graph(given):
        script = "dag G { X <- Z -> Y; Z <-> X }"
        return client.call("queryGraph", script=script, graph="G", x=["X"], y=["Y"], given=given)

    connected, separated = query_graph([]), query_graph(["Z"])
    assert connected["separation"]["openPath"] == ["X", "Z", "Y"]
    assert connected["separation"]["openEdges"][1] == build_edge("Z", "Y")
    assert separated["separation"]["blockers"] == ["Z"]
    assert "X ⊥ Y | Z" in connected["independencesHtml"]
    assert "{Z}" in connected["adjustmentHtml"]
