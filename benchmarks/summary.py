"""Selects the rows that docs/performance.md shows, and rewrites them there."""

import re
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
#: Every topic, with a pattern for its rows on the page. The known losses are among them.
SUMMARY_PATTERN_BY_TOPIC = {
    "closure": r"of a DAG, 20 variables|(60 long|0,000 short|3,000 short).*, 16 variables",
    "proofs": r"Shortest proof, 4 variables",
    "truth": r"cycle on 9 variables",
    "settled": None,
    "rules": r"gaussoid.*, 8 variables|Paz.*7 variables",
    "classes": r"valid.*whole process",
    "graphs": r"connected query, sparse DAG of 1(00)?,000 |first 100.*fragm|a fragmented DAG of 1,",
    "adjustment": r"Check.*1,000 nodes.*ciflypy|List.*1,000 nodes",
    "maps": r"`find pmap dag`, 20 nodes",
    "large_models": r"10,000 alternating",
    "distributions": r"given 40 values.*pyAgrum",
    "files": r"BIF file.*pyAgrum|Read and (fit|regress)",
    "interfaces": r"first lemma.*whole process",
    "exercises": r"200 ",
    "browser": r"First answer|The examples",
    "commands": None,
}


def update_summary(topic: str, table: str) -> None:
    """Replace the rows of `topic` on the page by the selected rows of its full `table`."""
    pattern = SUMMARY_PATTERN_BY_TOPIC[topic]
    head, rule, tail = PAGE.read_text("utf-8").partition("|--:|---|\n")
    old_rows, separator, remainder = tail.partition("\n<!-- end -->")
    rows = [row for row in old_rows.splitlines() if not row.startswith(f"| {topic} |")]
    rows += [
        f"| {topic} {row}" for row in table.splitlines() if pattern and re.search(pattern, row)
    ]
    rows.sort(key=lambda row: list(SUMMARY_PATTERN_BY_TOPIC).index(row.split()[1]))
    body = "".join(f"{row}\n" for row in rows)
    PAGE.write_text(head + rule + body + separator + remainder, "utf-8")
