"""The fuzzing loop. A mutated input joins the corpus if it executes a new line of the product."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time
from types import CodeType

from fuzz.seeds import ROOT
from fuzz.targets import Target
from semigraphoid.core.errors import LimitError

MAX_INPUT_BYTES = 4_000
MAX_CPU_SECONDS = 20
_MAX_CORPUS_CPU_SECONDS = 0.3
_TOOL_ID = 4


@dataclass
class Fuzzer:
    """Runs mutations of `corpus` on `target`, each in a new subdirectory of `directory`."""

    target: Target
    directory: Path
    random: Random
    corpus: list[bytes] = field(default_factory=list)
    #: The shortest input and its traceback, by the type and location of the exception.
    findings: dict[str, tuple[bytes, str]] = field(default_factory=dict)
    input_count: int = 0
    line_count: int = 0

    def list_seeds(self) -> list[bytes]:
        """Return the distinct seeds of the target."""
        with TemporaryDirectory(dir=self.directory) as scratch:
            seeds = [text.encode() for text in self.target.iter_seeds(Path(scratch))]
        return [seed for seed in dict.fromkeys(seeds) if 0 < len(seed) <= MAX_INPUT_BYTES]

    def create_input(self) -> bytes:
        """Return a mutation of a corpus entry. Short entries are preferred, since they run fast."""
        parent = min(self.random.choices(self.corpus, k=2), key=len)
        return self.target.mutate(parent, self.corpus, self.random)

    def run_input(self, data: bytes) -> bool:
        """Run `data`, record any finding, and return whether it ran quickly without one."""
        self.input_count += 1
        start_time = process_time()
        try:
            with TemporaryDirectory(dir=self.directory) as scratch, suppress(LimitError):
                self.target.run(data, Path(scratch))
            assert process_time() - start_time < MAX_CPU_SECONDS, "The timeout was ignored"
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            key = f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
            if key not in self.findings or len(data) < len(self.findings[key][0]):
                self.findings[key] = data, traceback.format_exc()
            return False
        return process_time() - start_time < _MAX_CORPUS_CPU_SECONDS

    def run_mutation(self, data: bytes) -> None:
        """Run `data`, and add it to the corpus if it increases the coverage."""
        previous_line_count = self.line_count
        is_usable = self.run_input(data) and 0 < len(data) <= MAX_INPUT_BYTES
        if is_usable and self.line_count > previous_line_count:
            self.corpus.append(data)

    @contextmanager
    def track_coverage(self) -> Iterator[None]:
        """Count the product's lines. Each reports only once, so the overhead is negligible."""
        monitoring, prefix = sys.monitoring, str(ROOT / "semigraphoid")

        def count_line(code: CodeType, _: int) -> object:
            self.line_count += code.co_filename.startswith(prefix)
            return monitoring.DISABLE

        monitoring.use_tool_id(_TOOL_ID, "fuzz")
        monitoring.register_callback(_TOOL_ID, monitoring.events.LINE, count_line)
        monitoring.set_events(_TOOL_ID, monitoring.events.LINE)
        try:
            yield
        finally:
            monitoring.free_tool_id(_TOOL_ID)
