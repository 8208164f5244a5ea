"""Packs this project's wheel, its dependencies and Pyodide's standard library as bytecode.

Writes one zip archive for each asset to build/python/, with `modules.json`, which
maps a top-level module to its asset, and `catalog.json`. scripts/build.ts publishes them.
"""

import json
import os
import py_compile
import shutil
import subprocess
import sys
import warnings
from compression import zstd
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

WEB_DIRECTORY = Path(__file__).resolve().parents[1]
PROJECT_DIRECTORY = WEB_DIRECTORY.parent
BUILD_DIRECTORY = WEB_DIRECTORY / "build"
OUTPUT_DIRECTORY = BUILD_DIRECTORY / "python"
LIBRARY_DIRECTORY = BUILD_DIRECTORY / "libraries"
STANDARD_LIBRARY_PATH = WEB_DIRECTORY / "node_modules/pyodide/python_stdlib.zip"
REQUIREMENTS_PATH = WEB_DIRECTORY / "requirements.txt"

# z3's wheel is tagged for the previous ABI. It uses only ctypes, and so runs on both.
PLATFORMS = ("pyemscripten_2026_5_wasm32", "pyemscripten_2026_0_wasm32")
CORE_MODULES = ("lark", "platformdirs")
MODULES_BY_ASSET = {
    "chardet": ("chardet",),
    "networkx": ("networkx",),
    "numpy": ("numpy",),
    "sympy": ("sympy", "mpmath"),
    "wcwidth": ("wcwidth",),
    "z3": ("z3",),
}
UNUSED_LIBRARY_PATTERNS = (
    *("tests", "benchmarks", "include", "f2py", "_pyinstaller", "__pycache__"),
    *("*.pyi", "*.pxd", "*.a", "*.so.*", "*_tests.*.so"),
)
# These rarely used parts of the standard library are also loaded on first import.
DEFERRED_STANDARD_MODULES = frozenset(
    """
    _pydatetime _pyio _pyrepl argparse bdb configparser dbm doctest email ftplib http imaplib
    mailbox multiprocessing optparse pdb pickletools plistlib poplib profiling pstats pydoc
    pydoc_data smtplib sqlite3 tarfile tomllib unittest wsgiref xml xmlrpc
    """.split()  # noqa: SIM905
)
# Parsing a statement and the example scripts fills the cache of parse tables.
WARM_UP_PROGRAM = """
import json, pathlib, sys
from semigraphoid.workbench.catalog import build_catalog
import semigraphoid
semigraphoid.Relation(["A ⊥ B"])
print(json.dumps(build_catalog(pathlib.Path(sys.argv[1])), ensure_ascii=False))
"""


def run_pip(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


def compile_directory(directory: Path, optimization_level: int) -> None:
    """Replace each source file in `directory` with its bytecode."""
    for path in list(directory.rglob("*.py")):
        with warnings.catch_warnings(action="ignore"):
            py_compile.compile(
                str(path),
                str(path.with_suffix(".pyc")),
                path.relative_to(directory).as_posix(),
                doraise=True,
                optimize=optimization_level,
                invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
            )
        path.unlink()


def write_archive(asset: str, directory: Path) -> None:
    """Write the files of `directory` in a fixed order, with fixed timestamps.

    Zstandard is nearly as small as xz, and decodes several times faster in WebAssembly. Only Python
    decodes it, and that needs `stdlib` first.
    """
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for path in sorted(directory.rglob("*")):
            if path.is_file():
                name = path.relative_to(directory).as_posix()
                archive.writestr(ZipInfo(name), path.read_bytes())
    content = buffer.getvalue() if asset == "stdlib" else zstd.compress(buffer.getvalue(), level=17)
    (OUTPUT_DIRECTORY / f"{asset}.archive").write_bytes(content)


def create_empty_directory(name: str) -> Path:
    directory = BUILD_DIRECTORY / name
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    return directory


def copy_libraries(modules: tuple[str, ...], directory: Path) -> None:
    """Copy `modules` and their licences to `directory`."""
    ignore = shutil.ignore_patterns(*UNUSED_LIBRARY_PATTERNS)
    for module in modules:
        for path in [LIBRARY_DIRECTORY / module, *LIBRARY_DIRECTORY.glob(f"{module}*.dist-info")]:
            shutil.copytree(path, directory / path.name, ignore=ignore)


def pack_libraries() -> None:
    """Pack the standard library and the dependencies that are loaded on first import."""
    run_pip(
        *("install", "--no-deps", "--no-compile", "--only-binary=:all:", "--python-version=3.15"),
        *(f"--platform={platform}" for platform in PLATFORMS),
        *("--target", create_empty_directory(LIBRARY_DIRECTORY.name), "-r", REQUIREMENTS_PATH),
    )
    for asset, modules in MODULES_BY_ASSET.items():
        directory = create_empty_directory("staging")
        copy_libraries(modules, directory)
        compile_directory(directory, optimization_level=2)
        write_archive(asset, directory)
    directory = create_empty_directory("staging")
    with ZipFile(STANDARD_LIBRARY_PATH) as archive:
        archive.extractall(directory)
    # Pyodide reads the docstrings of its own package at start-up.
    compile_directory(directory / "_pyodide", optimization_level=0)
    compile_directory(directory, optimization_level=2)
    deferred_directory = create_empty_directory("deferred")
    for path in list(directory.iterdir()):
        if path.stem in DEFERRED_STANDARD_MODULES:
            path.move_into(deferred_directory)
    write_archive("stdlib", directory)
    write_archive("utilities", deferred_directory)


def pack_core() -> None:
    """Pack the project's wheel with its parse tables, and write the catalog."""
    # setuptools builds in the source directory, where it would reuse the files of a past build.
    source_directory = create_empty_directory("source")
    for name in ("semigraphoid", "grammar"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(PROJECT_DIRECTORY / name, source_directory / name, ignore=ignore)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT_DIRECTORY / name, source_directory)
    directory = create_empty_directory("staging")
    run_pip("install", "--no-deps", "--no-compile", "--target", directory, source_directory)
    for path in [directory / "bin", *directory.glob("*.dist-info"), source_directory]:
        shutil.rmtree(path)
    copy_libraries(CORE_MODULES, directory)
    # `help` prints the docstrings of the handlers.
    compile_directory(directory, optimization_level=0)
    # The key of a cached table covers the bytecode, so the packed modules must build the tables.
    catalog = subprocess.run(
        [sys.executable, "-B", "-c", WARM_UP_PROGRAM, PROJECT_DIRECTORY / "examples"],
        cwd=directory,
        env={**os.environ, "XDG_CACHE_HOME": str(directory / "cache"), "PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    (OUTPUT_DIRECTORY / "catalog.json").write_bytes(catalog)
    write_archive("core", directory)


def main() -> None:
    OUTPUT_DIRECTORY.mkdir(parents=True, exist_ok=True)
    inputs = (Path(__file__), REQUIREMENTS_PATH, STANDARD_LIBRARY_PATH)
    checksum = sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()
    stamp_path = OUTPUT_DIRECTORY / f"{checksum}.stamp"
    if not stamp_path.exists():
        create_empty_directory(OUTPUT_DIRECTORY.name)
        pack_libraries()
        stamp_path.touch()
    pack_core()
    asset_by_module = {name: asset for asset, names in MODULES_BY_ASSET.items() for name in names}
    asset_by_module |= dict.fromkeys(sorted(DEFERRED_STANDARD_MODULES), "utilities")
    (OUTPUT_DIRECTORY / "modules.json").write_text(json.dumps(asset_by_module))


if __name__ == "__main__":
    main()
