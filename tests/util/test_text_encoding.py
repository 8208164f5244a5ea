import gzip

import pytest

from semigraphoid import load
from semigraphoid.core.errors import InputError
from semigraphoid.util.file_io import detect_file_encoding, read_text

ASCII_PADDING = b"a,b\n" * 40_000


def write_file(directory, content):
    path = directory / "input.csv"
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("read", [read_text, detect_file_encoding, load])
@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("Größe,b\n".encode() + b"caf\xe9,b\n", 2),
        ("à,b\n".encode() + b"a,\x96\n", 2),
        ("Возраст,b\n".encode() + b"a,\xff\n", 2),
        ("a ⊥ b,b\n".encode() + b"a,\xa0\n", 2),
        ("a,b\nThé,".encode() + "é".encode()[:1], 2),
        ("Größe,b\n".encode() + ASCII_PADDING + b"caf\xe9,b\n", 40_002),
        (b"caf\xe9,b\n" + ASCII_PADDING + "Größe,b\n".encode(), 1),
    ],
    ids=["accent", "dash", "cyrillic", "sign", "truncated", "late byte", "late utf-8"],
)
def test_utf8_with_invalid_byte_is_refused_with_line(tmp_path, read, compress, content, line):
    with pytest.raises(InputError, match=rf"input\.csv, line {line}: .*invalid in UTF-8"):
        read(write_file(tmp_path, compress(content)))


@pytest.mark.parametrize("read", [read_text, load])
@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("Возраст", "cp1251"),
        ("нет", "cp1251"),
        ("Возраст", "koi8-r"),
        ("Ηλικία", "cp1253"),
        ("גיל", "cp1255"),
        ("العمر", "cp1256"),
        ("年龄", "gbk"),
        ("나이", "cp949"),
    ],
)
def test_non_latin_code_page_is_refused(tmp_path, read, word, encoding):
    with pytest.raises(InputError, match=r"line 2: .*non-Latin script"):
        read(write_file(tmp_path, f"a,b\n{word},1\n".encode(encoding)))


@pytest.mark.parametrize(
    "text",
    [
        "„groß“ und Maß…",
        "«\xa0café\xa0» créée à\xa0Noël",
        "“CAFÉ” – ação, NÃO, año",
        "Þórður þýðing",
        "jäääär, äöüß, ÆØÅ",
        "é,à,ù 5 €, 20 °C, µm²",
    ],
)
def test_western_text_is_read_as_windows_1252(tmp_path, text):
    assert read_text(write_file(tmp_path, text.encode("cp1252"))) == text


@pytest.mark.parametrize("line", ["A ⊥ B, C | D ∪ E", "plain text"])
def test_null_byte_in_utf8_is_reported_with_its_line(tmp_path, line):
    content = f"{line}\n{line}\0\n{line}\n".encode()
    with pytest.raises(InputError, match="line 2: This line has a null byte"):
        read_text(write_file(tmp_path, content))
