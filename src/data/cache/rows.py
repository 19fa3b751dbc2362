"""One text's result as bytes, in the safetensors format: lists of numbers as tensors, and the rest as metadata."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from safetensors.numpy import save

Row = dict[str, Any]

_DTYPES = {f"{kind.upper()}{8 * size}": np.dtype(f"<{kind}{size}") for kind in "iu" for size in (1, 2, 4, 8)}
_DTYPES |= {"F16": np.dtype("<f2"), "F32": np.dtype("<f4"), "F64": np.dtype("<f8"), "BOOL": np.dtype(bool)}


def pack_row(row: Row, columns: Mapping[str, str]) -> bytes:
    tensors = {}
    others = {}
    for name, kind in columns.items():
        value = row.get(name)
        dtype = kind.removesuffix("[]")
        if value is None or dtype == "string":
            others[name] = value
        elif kind.endswith("[]"):
            tensors[name] = np.ascontiguousarray(value, dtype)
        else:
            others[name] = np.array(value, dtype).item()
    return save(tensors, {"others": json.dumps(others, default=list)} if others else None)


def unpack_row(packed: bytes | memoryview) -> Row:
    """The arrays are views of `packed`. The library's `load` would copy them out of a mapped file into memory."""
    data_start = 8 + int.from_bytes(packed[:8], "little")
    header = json.loads(str(packed[8:data_start], "utf-8"))
    metadata = header.pop("__metadata__", None)
    row = json.loads(metadata["others"]) if metadata else {}
    for name, tensor in header.items():
        start, end = tensor["data_offsets"]
        row[name] = np.frombuffer(packed[data_start + start : data_start + end], _DTYPES[tensor["dtype"]])
    return row
