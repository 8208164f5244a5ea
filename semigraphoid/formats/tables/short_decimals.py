"""Converts short decimals with operations on whole 64-bit words (SWAR).

The digits form an exact integer, and one division by an exact power of ten rounds it correctly
(Clinger's fast path). So each result equals that of `float`.
"""

import numpy as np
from numpy.typing import NDArray

from semigraphoid.formats.tables.cell_spans import WORD_BYTES

type _Words = NDArray[np.uint64]

#: Including a minus sign.
MAX_SHORT_LENGTH = 9
_WORD = np.dtype("<u8")
_ZEROS = int.from_bytes(b"0" * WORD_BYTES)
# By the number of bits before the mark, which is 64 without one, plus 1 for a minus sign.
_DIVISORS = np.array([(-1.0) ** bit * 10 ** (WORD_BYTES - bit // 8) for bit in range(66)])


def parse_short_decimals(
    text: bytes, starts: NDArray[np.intp], lengths: NDArray[np.intp], decimal_mark: str
) -> tuple[NDArray[np.float64], NDArray[np.bool]]:
    """Return the value of each cell, and the mask of the cells for which that value is valid.

    A valid cell has an optional minus sign, and then up to eight digits, or `decimal_mark` and up
    to seven.
    """
    is_negative = np.frombuffer(text, np.uint8).take(starts, mode="clip") == ord("-")
    # A length must not wrap around in a byte.
    sizes = (lengths if lengths.max() < 256 else lengths.clip(max=255)).astype(np.uint8)
    sizes -= is_negative
    words = _read_words(text, starts + is_negative)
    words ^= _ZEROS
    # This drops the bytes after the cell, and pads it with leading zeros.
    words <<= (WORD_BYTES - sizes) * np.uint8(8)

    marks = (words.view(np.uint8) == ord(decimal_mark) ^ ord("0")).view(_WORD)
    is_valid = (words.view(np.uint8) > 9).view(_WORD) == marks
    mark_counts = np.bitwise_count(marks)
    is_valid &= (mark_counts <= 1) & (mark_counts < sizes) & (sizes <= WORD_BYTES)

    # The fraction moves into the byte of the mark, which appends a zero.
    fractions = marks * (2**64 - 256)
    fractions &= words
    fractions >>= 8
    marks -= 1
    words &= marks
    words |= fractions
    divisors = _DIVISORS.take(np.bitwise_count(marks) + is_negative, mode="clip")
    return np.divide(_combine_digits(words).view("<i8"), divisors, divisors), is_valid


def _read_words(text: bytes, offsets: NDArray[np.intp]) -> _Words:
    """Return the word at each of the ascending byte `offsets`, which are overwritten."""
    # Two aligned reads are quicker than numpy's one unaligned read.
    text = text.ljust(offsets[-1] + 2 * WORD_BYTES)
    aligned_words = np.frombuffer(text, _WORD, len(text) // WORD_BYTES)
    shifts = np.left_shift(offsets, 3, dtype=np.int64).view(np.uint64)
    shifts &= 63
    offsets >>= 3
    words, next_words = (aligned_words[n:].take(offsets, mode="clip") for n in (0, 1))
    words >>= shifts
    # numpy defines a shift by 64 as zero.
    next_words <<= np.subtract(64, shifts, shifts)
    words |= next_words
    return words


def _combine_digits(words: _Words) -> _Words:
    """Replace each word, which has one digit in each byte, by their decimal value."""
    for digit_count in (1, 2, 4):
        # Each lane has two groups of digits, and one product adds them in its upper half.
        lanes, bit_count = words.view(f"<u{2 * digit_count}"), 8 * digit_count
        lanes *= 10**digit_count << bit_count | 1
        lanes >>= bit_count
    return words
