from itertools import pairwise

import pytest

from semigraphoid import DAG, PDAG, UndirectedGraph
from semigraphoid.document.text import TextWriter
from semigraphoid.formats.loading import read

CHAIN = DAG([("A", "B"), ("B", "C")])


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("edges", "from,to\nA,B\nB,C\n"),
        ("edges", "A,B\nB,C"),
        ("edges", "A B\nB C\n"),
        ("edges", "A\tB\t0.5\nB\tC\t2\n"),
        ("edges", "Target;Weight;Source\r\nB;0,5;A\r\n;;\r\nC;1;B\r\n"),
        ("edges", 'My graph\n\n"","from","to"\n"1","A","B"\n"2","B","C"\n'),
        ("edges", '"from" "to"\n"1" "A" "B"\n"2" "B" "C"\n'),
        ("edges", "from,to,strength,direction\nA,B,1,0.9\nB,C,0.8,0.6\n"),
        ("edges", "Source,Target,Type\nA,B,Directed\nB,C,Directed\n"),
        ("edges", "from,to,effect\nA,B,+\nB,C,-\n"),
        ("edges", "ID,Variable 1,Dependency,Variable 2\n1,A,->,B\n2,C,<-,B\n"),
        ("edges", '"v","w","e","x","y"\n"A","B","->",NA,NA\n"B","C","->",0.5,1\n'),
        ("edges", "name,x,y,direction,to\nA,1,2,->,B\nB,2,3,->,C\nC,1,1,NA,NA\n"),
        ("edges", "A,-->,B\nB,-->,C\n"),
        ("edges", "node_1, node_2\nA, B\nB, C\nA, B\n"),
        ("edges", "from,to\nA,B\n# second part\nfrom,to\nB,C\n"),
        ("edges", "# my graph\nA B\n# and then\nB C\n"),
        ("edges", "Ends,Ends,Size\nfrom,to,weight\nA,B,1\nB,C,2\nTotal,,3\n"),
        ("edges", "| from | to |\n|:---|---|\n| A | B |\n| B | C |\n"),
        ("edges", "from,to,lag,type\nA,B,0,causal\nB,C,0,causal\n"),
        ("edges", "# links\nA B\n# more\nB C\n"),
        ("edges", "# from,to\nA,B\nB,C\n"),
        ("edges", "# Directed graph\n# FromNodeId\tToNodeId\nA\tB\nB\tC\n"),
        ("edges", "A,B\nB,C\nC,\n"),
        ("edges", "A,B\nB,C\nB,C\nC,\n"),
        ("edges", "A --> B 0.5\nB --> C 1.5\n"),
        ("edges", "A\t->\tB\t2\nB\t->\tC\t3\n"),
        ("matrix", "# A B C\n0.0e+00 1.0e+00 0.0e+00\n0 0 1\n0 0 0\n"),
        ("matrix", ",A,B,C\nA,-,1,0\nB,0,-,1\nC,0,0,-\n"),
        ("matrix", "   A  B  C\nA  0  1  0\nB  0  0  1\nC  0  0  0\n"),
        ("matrix", "A,B,C\n0,1,0\n0,0,1\n0,0,0\n"),
        ("matrix", ",A,B,C\nA,0,1,0\nB,0,0,1\nC,0,0,0\n"),
        ("matrix", "name;A;B;C\nC;0;0;0\nA;0;1,0;0\nB;0;0;1\n"),
        ("matrix", '"A" "B" "C"\n"A" 0 1 0\n"B" 0 0 1\n"C" 0 0 0\n'),
        ("matrix", ",A,B,C\n0,0.0,1.0,0.0\n1,0.0,0.0,1.0\n2,0.0,0.0,0.0\n"),
        ("matrix", "Title,,\nA,B,C\nFALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nFALSE,FALSE,FALSE\n"),
        ("matrix", "A,B,C\n０,１,０\n０,０,１\n０,０,０\n"),
        ("matrix", ",A,B,C\nA,,1,\nB,,,1\nC,,,\n"),
    ],
)
def test_layouts_parse_to_equal_graphs(files, format, content):
    loaded = files.read(content)
    assert (loaded.format, loaded.model) == (format, CHAIN)
    assert files.load(content, format) == CHAIN


@pytest.mark.parametrize(
    ("content", "graph"),
    [
        ("from,to\nNA,K\nalone,\n", DAG([("NA", "K")], ["alone"])),
        ("from,to\nA,NA\nB,NA\n", DAG(nodes=["A", "B"])),
        ('"from","to"\n"A","NA"\n', DAG([("A", "NA")])),
        ("from,to,directed\nA,B,TRUE\nB,C,FALSE\n", PDAG([("A", "B")], [("B", "C")])),
        ("from,to\n1,2\n2,3\n", DAG([("1", "2"), ("2", "3")])),
        ("0,1\n0,2\n1,2\n3,2\n", DAG([("0", "1"), ("0", "2"), ("1", "2"), ("3", "2")])),
        ("from,to,type\nA,B,->\nB,C,--\n", PDAG([("A", "B")], [("B", "C")])),
        ("from,to\nA,B\nB,A\nB,C\n", PDAG([("B", "C")], [("A", "B")])),
        ("A,B\nB,A\nB,C\nC,B\n", UndirectedGraph([("A", "B"), ("B", "C")])),
        ("from,to,bidirected\nA,B,no\nB,C,yes\n", DAG([("A", "B")], bidirected=[("B", "C")])),
        ("0,1\n0,0\n", DAG([("V1", "V2")])),
        ("0,1\n0,1\n0,0\n", DAG([("0", "1")])),
        (",0,1\n0,0,1\n1,0,0\n", DAG([("0", "1")])),
        ("A,B\n0,1\n1,0\n", UndirectedGraph([("A", "B")])),
        ("A,B,C\n0,1,1\n1,0,1\n0,0,0\n", PDAG([("A", "C"), ("B", "C")], [("A", "B")])),
    ],
)
def test_kinds_of_links_and_names(files, content, graph):
    loaded = files.load(content)
    assert (type(loaded), loaded) == (type(graph), graph)


@pytest.mark.parametrize(
    "content",
    [
        "A,B\n1,0\n0,1\n",
        "A,B\n0,1\n1,0\n1,1\n",
        "A,B\nyes,no\nno,yes\nyes,yes\n",
        "A,B\nyes,no\nno,yes\n",
        "A,B\n1,2\n2,3\n3,5\n",
        "parent,child\n70.5,61.7\n68.5,61.7\n",
        "cause,effect\n1,1\n0,1\n0,0\n",
        "cause,effect\nyes,yes\nno,yes\nno,no\nyes,no\n",
        "cause,effect\n" + "hot,dry\ncold,wet\n" * 5,
        "var1,var2,var3\n1,5,0.3\n2,7,0.1\n3,8,0.9\n4,9,0.2\n",
        "a,b,c\n" + "x,-,y\nx,z,y\nw,z,y\n" * 3,
        "dose\n1,5\n2,5\n3,7\n",
        "V,W,X\na,x,u\nb,y,u\na,y,v\nb,x,v\n",
        "id,change\n1,A->G\n2,C->T\n3,A->G\n",
        "range,n\n1 - 5,3\n6 - 10,4\n",
        "age\n1 - 5\n6 - 10\n11 - 15\n",
        "import,library\n1,2\n3,4\n5,7\n",
        "Effect of smoking -> cancer\nA,B\n1,2\n3,4\n5,7\n",
        "Source: a survey\nA,B\n1,2\n3,4\n5,7\n",
        "# n = (30)\nA,B\n1,2\n3,4\n5,7\n",
        "(a),(b)\n1,2\n3,4\n5,7\n",
        "sex grade\nm A\nf E\nm E\nf A\nm A\n",
        "source,age,target\nweb,31,yes\nshop,40,no\nmail,22,yes\n",
        "source,target\nweb,1\nshop,0\nweb,0\n",
        "source,target\n0.5,1.25\n0.7,2.5\n",
        "network,graph,dag\n1,2,3\n",
    ],
)
def test_observations_are_detected_as_data(files, content):
    assert files.read(content).format == "data"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("cause,effect\nA,B\n\nB,A\n", "line 4: This line closes the cycle"),
        ("from,to\nA,B\nB,B\n", "line 3: B -> B joins a node to itself"),
        ("from,to,type\nA,B,->\nB,C,o-o\n", "line 3: B o-o C has a circle mark"),
        ("from,to,type\nA,B,->\nB,C,maybe\n", "line 3: B maybe C is no known kind"),
        ("from,to\nA,B\nB,C\nC,D,E\n", "line 4: This row has 3 cells"),
        ("from,to\nA,B\n,C\n", "line 3: This link lacks an end"),
        ("from,to,type\nA,B,\nB,C,--\n", "line 2: This link has no kind"),
        ("G1\tG2\t1\nG1\tG3\t1\nG2\tG3\t0\n", "line 3: This link has the weight 0"),
        ("A,-->,B,-->,C\nC,-->,D,-->,E\n", "line 1: An edge list has one link in each row"),
        ("from,to,strength\nA,B,0.9\nB,A,0.2\n", "line 3: This line closes the cycle"),
        ("source,target\nA,B\nB,C\nB,A\n", "line 4: This line closes the cycle"),
        ("from,to,type\nA,B,->\nB,A,->\n", "line 3: This line closes the cycle"),
        ("from,to,weight\nA,B,TRUE\nB,C,FALSE\n", "line 3: This link has the weight FALSE"),
        ("from,to,present\nA,B,1\nB,C,0\n", "line 3: This link has the present 0"),
        ("from,to,weight\nA,B,0.000e+00\n", "line 2: This link has the weight 0.000e+00"),
        ("from,to\nA,B\nSource: a survey\n", "line 3: This row is not a link"),
        ('from,to\nA,"B, C"\nB,D\n', "line 2: 'B, C' could be one node or several"),
        ("from,to,dir\nA,B,forward\nB,C,both\n", "line 3: With the dir both"),
        ("A,B,C\nB,C\nC\n", "line 1: This looks like an adjacency list"),
        ("A B C\nB C\nC D\nD E\nB E\n", "line 1: This looks like an adjacency list"),
        ("from,to,lag\nA,B,0\nB,C,1\n", "line 3: With the lag 1"),
        (",A,B\nA,0,#N/A\nB,0,0\n", "line 2: An adjacency matrix holds only 0 and 1, not #N/A"),
        (",A,B,C\nA,0,1,0\nB,0,0,1\n", "this has 2 rows and 3 columns"),
        ("from,to\nA,x y\nx\u00a0y,B\n", "line 3: 'x\\xa0y' and 'x y' differ only"),
        ("from,to\nA,Wet\nWET.,B\n", "line 3: 'WET.' and 'Wet' differ only"),
        ("A,B,C\n0,0.5,0\n0,0,0\n0.7,0,0\n", "only 0 and 1, not 0.5"),
        ('     from to\n[1,] "A"  "B"\n', "what R prints"),
        ("parent,child\n1,2\n2,3\n", "line 1: These numbers could be nodes or observations"),
        ("source,age,target\nweb,31,buy\nshop,40,skip\n", "could be an edge list or data"),
        ("source,target\nweb,buy\nshop,skip\nweb,buy\n", "could be an edge list or data"),
        ("A,B,strong\nB,C,weak\nC,D,weak\n", "could be an edge list or data"),
        *(
            (content, "matrix with an extra row or column")
            for content in (
                "A,B,C\nkg,m,s\n0,1,0\n0,0,1\n0,0,0\n",
                "A,B,C\n0,1,1\n0,0,1\n0,0,0\n0,1,2\n",
                ",A,B,C\nA,0,1,0\nB,0,0,1\nC,0,0,0\nTotal,0,1,1\n",
                "A,B,C,note\n0,1,0,x\n0,0,1,y\n0,0,0,z\n",
                "A,B,C,\n0,1,0,A\n0,0,1,B\n0,0,0,C\n",
                "A,B,C,name\n0,1,0,A\n0,0,1,B\n0,0,0,C\n",
            )
        ),
        ("u,v\nA,B\nB,C\n", "line 1: This row could be a header or a link"),
        (",A,B\nA,0,2\nB,5,0\n", "line 2: An adjacency matrix holds only 0 and 1, not 2"),
        (",A,B\nA,1,0\nB,0,0\n", "line 2: A -> A"),
        (",A,B\nB,0,1\nX,0,0\n", "line 2: This row is named 'B', but its column is named 'A'"),
        ("A,B,C\n0,1,0\n0,0,1\n1,0,0\n", "line 4: This line closes the cycle"),
    ],
)
def test_errors_report_line_and_cause(files, content, cause):
    assert cause in files.get_error(content)


def test_explicit_format_overrides_detection(files):
    assert files.load("A,B\n0,1\n0,0\n", "data").rows == 2
    assert files.load("u,v\nA,B\n", "edges") == DAG([("u", "v"), ("A", "B")])
    assert files.load("from,to,weight\nA,B,0\n", "edges") == DAG([("A", "B")])
    assert "2 columns" in files.get_error("A,B\n0,1\n", "matrix")


def test_report_lists_reader_decisions(files):
    assert "from its row to its column" in files.get_report("A,B\n0,1\n0,0\n")
    assert "listed both ways" in files.get_report("from,to\nA,B\nB,A\n")
    assert "no header: line 1" in files.get_report("A,B\nB,C\n")
    report = files.get_report("weight,to,from\n1,A,B\n")
    assert "to column to." in report
    assert "ignored: weight" in report


def test_a_matrix_may_be_longer_than_the_sample(files):
    size = 260
    names = [f"N{index}" for index in range(size)]
    rows = [",".join("01"[column == row + 1] for column in range(size)) for row in range(size)]
    graph = files.load("\n".join([",".join(names), *rows]))
    assert graph == DAG(pairwise(names))


def test_explicit_format_reports_case_variants(tmp_path):
    (tmp_path / "g.csv").write_text("from,to\nSMOKE,lung\nsmoke,bronc\n")
    report = TextWriter().format_document(read(tmp_path / "g.csv", "edges").document())
    assert "SMOKE and smoke are two nodes" in report
