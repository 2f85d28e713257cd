"""Callers' values as arrays of the wire's types, or an error that names the argument."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Ids = NDArray[np.uint64]


def numbers(value: Any, dtype: str, path: str) -> NDArray[Any]:
    """Floats may be rounded; a whole number is never changed."""
    wanted = np.dtype(dtype)
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{path}: its rows differ in length") from None
    if array.size == 0 or array.dtype == wanted:
        return array.astype(wanted, copy=False)
    if wanted.kind in "iu":
        return _whole_numbers(value, array, wanted, path)
    if array.dtype.kind not in ("iuf" if wanted.kind == "f" else "b"):
        raise TypeError(f"{path}: must be {'numbers' if wanted.kind == 'f' else 'True or False'}")
    with np.errstate(over="ignore"):  # The server rejects an infinity, and names its row.
        return array.astype(wanted)


def _whole_numbers(
    value: Any, array: NDArray[Any], wanted: np.dtype[Any], path: str
) -> NDArray[Any]:
    if array.dtype.kind not in "iu":
        # NumPy makes floats of a list such as [0, 2**64 - 1], and JSON quotes 64-bit numbers.
        exact = np.frompyfunc(lambda n: int(n) if isinstance(n, str) else operator.index(n), 1, 1)
        try:
            array = np.asarray(exact(np.asarray(value, dtype=object)), dtype=object)
        except (TypeError, ValueError):
            raise TypeError(f"{path}: must be whole numbers, not {array.dtype}") from None
    limits = np.iinfo(wanted)
    for extreme in (int(array.min()), int(array.max())):
        if not limits.min <= extreme <= limits.max:
            raise ValueError(f"{path}: must be from {limits.min} to {limits.max}, not {extreme}")
    return array.astype(wanted)


def ids(value: Any, path: str) -> Ids:
    """One id or a row of them, as shape (n,)."""
    array = numbers(value, "<u8", path)
    if array.ndim > 1:
        raise ValueError(f"{path}: must have shape (n,), not {array.shape}")
    return array.reshape(-1)


def triples(value: Any, path: str, dtype: str = "<f4") -> NDArray[Any]:
    """Rows of three, or a flat run of them, as shape (n, 3)."""
    array = numbers(value, dtype, path)
    if array.shape[1:] != (3,) and (array.ndim != 1 or array.size % 3):
        raise ValueError(f"{path}: must have shape (n, 3), not {array.shape}")
    return array.reshape(-1, 3)


def paired(**columns: Any) -> dict[str, Floats]:
    """Two columns of xyz with as many rows each. A single row is repeated to match the other."""
    arrays = {name: triples(value, name) for name, value in columns.items()}
    try:
        return dict(zip(arrays, np.broadcast_arrays(*arrays.values())))
    except ValueError:
        raise rows_differ({name: len(array) for name, array in arrays.items()}) from None


def rows_differ(counts: dict[str, int]) -> ValueError:
    listed = ", ".join(f"{name} has {count}" for name, count in counts.items())
    return ValueError(f"the arrays must have as many rows each, but {listed}")
