"""Reads and writes files, and converts failures into errors that name the file.

A path means that one local file: never a pattern, a URL or a device.
"""

import os
import stat
import zlib
from codecs import getincrementaldecoder
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from gzip import GzipFile
from io import BufferedIOBase, BytesIO
from pathlib import Path
lazy from hashlib import sha256

from semigraphoid.core.errors import InputError, LimitError
from semigraphoid.core.limits import check_deadline
from semigraphoid.util.text_encoding import UNSUPPORTED_ENCODING, EncodingError, detect_encoding

type PathLike = str | os.PathLike[str]

MAX_TEXT_BYTES = 128 * 2**20

_CHUNK_BYTES = 2**16
_GZIP_MAGIC = b"\x1f\x8b"


class FileError(InputError):
    """An error in a file. The message has the file's line, since `line` refers to the script."""

    @classmethod
    def from_location(cls, path: PathLike, line: int | None, cause: str) -> FileError:
        """Return the error for `cause` at `line` of `path`, or for the whole file if `None`."""
        return cls(f"{path}, line {line}: {cause}" if line else f"{path}: {cause}")


def read_text(path: PathLike) -> str:
    """Return the text of `path`, decoded, decompressed if gzipped, and with LF line endings."""
    with open_binary(path) as stream:
        data = stream.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise LimitError(f"{path} holds more than the limit of {MAX_TEXT_BYTES >> 20} MiB of text.")
    return decode_text(data, path)


def decode_text(data: bytes, path: PathLike, *, is_complete: bool = True) -> str:
    """Decode `data` and normalise line endings. Unless `is_complete`, `data` is a prefix."""
    encoding = _detect_encoding(BytesIO(data), path, is_complete=is_complete)
    try:
        text = getincrementaldecoder(encoding)().decode(data, final=is_complete)
    except UnicodeError:
        raise build_encoding_error(path, None) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def detect_file_encoding(path: PathLike, display_path: str | None = None) -> str:
    """Return the Python codec of `path`, which may be gzipped. It consumes a byte order mark."""
    with open_binary(path) as stream:
        return _detect_encoding(stream, display_path or path, is_complete=True)


def _detect_encoding(stream: BufferedIOBase, path: PathLike, *, is_complete: bool) -> str:
    try:
        return detect_encoding(stream, is_complete=is_complete)
    except EncodingError as error:
        raise FileError.from_location(path, error.line, error.cause) from None


def build_encoding_error(path: PathLike, line: int | None) -> FileError:
    """Return the error for bytes of `path` that cannot be decoded."""
    return FileError.from_location(path, line, UNSUPPORTED_ENCODING)


@contextmanager
def open_binary(path: PathLike) -> Iterator[BufferedIOBase]:
    """Open `path` for reading bytes, decompressed if gzipped. A failure raises `FileError`."""
    stat_regular_file(path)
    try:
        with Path(path).open("rb") as stream:
            yield GzipFile(fileobj=stream) if stream.peek(2)[:2] == _GZIP_MAGIC else stream
    except (OSError, EOFError, zlib.error) as error:
        raise _build_io_error("read", path, error) from None


def compute_checksum(path: PathLike) -> str:
    """Return the hexadecimal SHA-256 digest of the decompressed bytes of `path`."""
    digest = sha256()
    with open_binary(path) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            check_deadline()
            digest.update(chunk)
    return digest.hexdigest()


def stat_regular_file(path: PathLike) -> os.stat_result:
    """Return the status of `path`, which must be a regular file: a pipe or device may block."""
    try:
        result = Path(path).stat()
    except (OSError, ValueError) as error:
        raise _build_io_error("read", path, error) from None
    if not stat.S_ISREG(result.st_mode):
        kind = "a directory" if stat.S_ISDIR(result.st_mode) else "not a regular file"
        raise FileError(f"Cannot read {path}: It is {kind}.")
    return result


def write_atomically(path: PathLike, data: str | bytes) -> None:
    """Replace `path` with `data` atomically, so a failure preserves it. Text is UTF-8."""
    try:
        _replace_file(Path(path).resolve(), data.encode() if isinstance(data, str) else data)
    except (OSError, ValueError, RuntimeError) as error:
        raise _build_io_error("write", path, error) from None


def _replace_file(target: Path, data: bytes) -> None:
    mode = target.stat().st_mode if target.exists() else None
    if mode is not None and not stat.S_ISREG(mode):
        raise OSError("It is not a regular file")
    if mode is not None and not os.access(target, os.W_OK):
        raise OSError("It is read-only")
    temporary_path = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with temporary_path.open("xb") as stream:
            if mode is not None:
                temporary_path.chmod(stat.S_IMODE(mode))
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        temporary_path.replace(target)
    finally:
        with suppress(OSError):
            temporary_path.unlink()


def _build_io_error(verb: str, path: PathLike, error: Exception) -> FileError:
    return FileError(f"Cannot {verb} {path}: {getattr(error, 'strerror', None) or error}.")
