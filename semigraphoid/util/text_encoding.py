"""Determines whether text is UTF-8, UTF-16 or Windows-1252, and rejects any other encoding."""

import re
from codecs import getincrementaldecoder, lookup
from collections.abc import Callable
from io import BufferedIOBase

lazy from chardet import detect

from semigraphoid.core.limits import check_deadline

UTF8 = "utf-8-sig"
UNSUPPORTED_ENCODING = "This is not UTF-8, UTF-16 or Windows-1252 text. Save the file as UTF-8."

_OTHER_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "cp1252")
_CHUNK_BYTES = 2**16

# The patterns are compiled on first use, which valid UTF-8 never reaches.
_NON_ASCII_WORD = rb"[\x80-\xff](?<![A-Za-z\x80-\xff].)[\x80-\xff]{2,}+(?![A-Za-z])"
# The letters of Windows-1252, except those that German and Nordic text lists together, as in äöü.
_UNUSUAL_LETTER = rb"(?![\xc4-\xc6\xd6-\xd8\xdc\xdf\xe4-\xe6\xf6-\xf8\xfc])[\xc0-\xff]"
_MULTIBYTE_SEQUENCE = rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}"
# In Windows-1252 an accented letter before punctuation, as in „groß“, is valid UTF-8 by accident.
_LETTER_AND_PUNCTUATION = rb"[\xc4-\xff][\x85\x91-\x94\x96\x97\x99\xa0\xab\xae\xb2\xb3\xbb]+"


class EncodingError(Exception):
    """The bytes are in no supported encoding. `line` is the first faulty one, if known."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.line = cause, line


def detect_encoding(stream: BufferedIOBase, *, is_complete: bool) -> str:
    """Return the Python codec of the seekable `stream`. The codec consumes a byte order mark.

    Unless `is_complete`, the stream may end within a character.
    """
    # Loading chardet takes longer than a typical script runs, so valid UTF-8 does not reach it.
    sample = _find_non_utf8_chunk(stream, is_complete=is_complete)
    if sample is None:
        return UTF8
    encoding = detect(sample, include_encodings=_OTHER_ENCODINGS, no_match_encoding=None)[
        "encoding"
    ]
    is_single_byte = not encoding or lookup(encoding).name == "cp1252"
    if is_single_byte and b"\0" in sample:
        # UTF-32 has a null among its first four bytes.
        if _is_utf8(sample) and b"\0" not in sample[:4]:
            cause = "This line has a null byte, so the file is damaged or is not text."
            raise EncodingError(cause, _find_line(stream, lambda line: b"\0" in line))
    elif is_single_byte and (mojibake_cause := _find_mojibake_cause(stream)):
        raise EncodingError(mojibake_cause, _find_line(stream, lambda line: not _is_utf8(line)))
    if encoding is None:
        raise EncodingError(UNSUPPORTED_ENCODING)
    return encoding


def _find_non_utf8_chunk(stream: BufferedIOBase, *, is_complete: bool) -> bytes | None:
    """Return the first chunk that is invalid UTF-8 or, like UTF-16 without a BOM, has a null."""
    decoder = getincrementaldecoder("utf-8")()
    try:
        while chunk := stream.read(_CHUNK_BYTES):
            check_deadline()
            if "\0" in decoder.decode(chunk):
                return chunk
        decoder.decode(b"", final=is_complete)
    except UnicodeDecodeError as error:
        return chunk or error.object
    return None


def _find_mojibake_cause(stream: BufferedIOBase) -> str | None:
    """Return why decoding `stream` as Windows-1252 would garble it, or `None`.

    Almost any bytes are valid Windows-1252, so chardet accepts these inputs. Offering it further
    code pages does not help: it then assigns them to short Western text too.
    """
    stream.seek(0)
    while chunk := stream.read(_CHUNK_BYTES) + stream.readline(_CHUNK_BYTES):
        check_deadline()
        if chunk.isascii():
            continue
        if any(map(_is_non_latin_word, set(re.findall(_NON_ASCII_WORD, chunk)))):
            return (
                "The text appears to be in a legacy encoding of a non-Latin script, such as "
                "Windows-1251. Save the file as UTF-8."
            )
        if any(map(_is_utf8_character, set(re.findall(_MULTIBYTE_SEQUENCE, chunk)))):
            return (
                "This line has a byte that is invalid in UTF-8, although the file contains UTF-8 "
                "text. Retype the damaged character, and save the file as UTF-8."
            )
    return None


def _is_non_latin_word(word: bytes) -> bool:
    return len(re.findall(_UNUSUAL_LETTER, word)) >= 2 and not _is_utf8(word)


def _is_utf8_character(sequence: bytes) -> bool:
    return _is_utf8(sequence) and not re.fullmatch(_LETTER_AND_PUNCTUATION, sequence)


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _find_line(stream: BufferedIOBase, predicate: Callable[[bytes], bool]) -> int | None:
    stream.seek(0)
    for line_number, line in enumerate(stream, 1):
        check_deadline()
        if predicate(line):
            return line_number
    return None
