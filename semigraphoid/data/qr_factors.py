"""Computes the QR factor R of several column subsets of a matrix that comes in blocks of rows.

R is also the Cholesky factor of the Gram matrix, and one product gives that for all subsets. But
it squares the condition number, so it is used only where a block is well conditioned. Any other
block updates R by a QR decomposition.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from semigraphoid.data.threads import map_in_threads

type Matrix = NDArray[np.float64]

# The Gram matrix pays off on many rows, and its cost is quadratic in the number of columns.
_MIN_GRAM_ROW_COUNT = 50_000
_MAX_GRAM_COLUMN_COUNT = 256
_MAX_GRAM_CELL_COUNT = 2**20
_SLICE_ROW_COUNT = 128
# The least eigenvalue of a Gram matrix with a unit diagonal. At most three digits are lost.
_MIN_EIGENVALUE = 1e-3
# Outside this range, a sum of squares may have underflowed or may overflow.
_MIN_SQUARE, _MAX_SQUARE = 1e-200, 1e200


def compute_qr_factors[Chunk](
    chunks: Iterable[Chunk],
    build_block: Callable[[Chunk], Matrix],
    subsets: Sequence[Sequence[int]],
    row_count: int,
) -> list[Matrix]:
    """Return R, up to the signs of its rows, for each of `subsets`, a list of column indices.

    `build_block` returns the transposed rows of one of `chunks`, and runs in other threads.
    """
    column_count, size = max(map(max, subsets)) + 1, max(map(len, subsets))
    use_grams = (
        row_count >= _MIN_GRAM_ROW_COUNT
        and column_count <= _MAX_GRAM_COLUMN_COUNT
        and len(subsets) * size**2 <= _MAX_GRAM_CELL_COUNT
    )
    # Orthonormal dummy columns pad all subsets to one size, so that numpy can stack them.
    dummies = range(column_count, column_count + size)
    padded_subsets = np.array([[*subset, *dummies][:size] for subset in subsets if use_grams])

    @np.errstate(all="ignore")
    def process_chunk(chunk: Chunk) -> tuple[Matrix, dict[int, Matrix]]:
        block = build_block(chunk)
        return block, _compute_accurate_grams(block, padded_subsets) if use_grams else {}

    triangles = [np.empty((0, len(subset))) for subset in subsets]
    gram_sums: dict[int, Matrix] = {}
    for block, grams in map_in_threads(process_chunk, chunks):
        for index, subset in enumerate(subsets):
            if index in grams:
                gram_sums[index] = gram_sums.get(index, 0) + grams[index]
            else:
                triangles[index] = _update_triangle(triangles[index], block[subset])
    for index, gram in gram_sums.items():
        size = len(subsets[index])
        triangles[index] = _update_triangle(
            triangles[index], np.linalg.cholesky(gram[:size, :size])
        )
    return triangles


def _update_triangle(triangle: Matrix, block: Matrix) -> Matrix:
    return np.asarray(np.linalg.qr(np.concatenate([triangle.T, block], axis=1).T, mode="r"))


def _compute_accurate_grams(block: Matrix, subsets: NDArray[np.intp]) -> dict[int, Matrix]:
    """Return the Gram matrix of each of `subsets` that is well conditioned, by its index."""
    gram = np.eye(len(block) + subsets.shape[1])
    gram[: len(block), : len(block)] = _compute_gram_matrix(block)
    squares = gram.diagonal()[subsets]
    indices = np.flatnonzero(((squares > _MIN_SQUARE) & (squares < _MAX_SQUARE)).all(axis=1))
    grams = gram[subsets[indices, :, None], subsets[indices, None, :]]
    norms = np.sqrt(squares[indices])
    eigenvalues = np.linalg.eigvalsh(grams / (norms[:, :, None] * norms[:, None, :]))
    is_accurate = eigenvalues[:, 0] > _MIN_EIGENVALUE
    return dict(zip(indices[is_accurate].tolist(), grams[is_accurate], strict=True))


def _compute_gram_matrix(block: Matrix) -> Matrix:
    """Return `block @ block.T`, from products too small for BLAS to start spinning threads."""
    length = block.shape[1] - block.shape[1] % _SLICE_ROW_COUNT
    slices = block[:, :length].reshape(len(block), -1, _SLICE_ROW_COUNT).swapaxes(0, 1)
    remainder = block[:, length:]
    return np.asarray((slices @ slices.mT).sum(axis=0) + remainder @ remainder.T)
