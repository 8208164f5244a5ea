"""The command line of the fuzzer."""

import faulthandler
import sys
from hashlib import sha256
from pathlib import Path
from random import Random
from time import monotonic

import click

from fuzz.engine import MAX_CPU_SECONDS, Fuzzer
from fuzz.targets import TARGETS


@click.command()
@click.argument("target", type=click.Choice(list(TARGETS)))
@click.argument("directory", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seconds", default=120, show_default=True, help="The duration of the run.")
@click.option("--seed", type=int, help="The seed of the mutations.")
def run_fuzzer(target: str, directory: Path, seconds: int, seed: int | None) -> None:
    """Fuzz TARGET, and exit with 1 if there are findings.

    All files are written under DIRECTORY/TARGET: `corpus`, which the next run continues from,
    `findings`, and `last-input`, which is the cause if the run hangs or crashes.
    """
    directory /= target
    for name in ("corpus", "findings"):
        (directory / name).mkdir(parents=True, exist_ok=True)
    fuzzer = Fuzzer(TARGETS[target], directory, Random(seed))
    fuzzer.corpus = [path.read_bytes() for path in sorted(directory.glob("corpus/*"))]
    fuzzer.corpus = fuzzer.corpus or fuzzer.list_seeds()
    deadline = monotonic() + seconds
    faulthandler.dump_traceback_later(seconds + 3 * MAX_CPU_SECONDS, exit=True)
    with fuzzer.track_coverage():
        while monotonic() < deadline:
            data = fuzzer.create_input()
            (directory / "last-input").write_bytes(data)
            fuzzer.run_mutation(data)
    faulthandler.cancel_dump_traceback_later()
    for data in fuzzer.corpus:
        (directory / "corpus" / sha256(data).hexdigest()[:16]).write_bytes(data)
    for key, (data, traceback) in fuzzer.findings.items():
        (directory / "findings" / key).write_bytes(data)
        click.echo(f"{directory / 'findings' / key}\n{traceback}")
    click.echo(
        f"{fuzzer.input_count:,} inputs, {fuzzer.line_count:,} lines covered, "
        f"{len(fuzzer.findings)} findings."
    )
    sys.exit(bool(fuzzer.findings))


if __name__ == "__main__":
    run_fuzzer()
