"""The dot products of every two texts. With fewer texts than terms, ridge is solved fastest through them."""

import numpy as np
from scipy import sparse

_BLOCK = 4096
_COMMON = 0.04  # for a term that more of the texts have, a dense product beats a sparse one


def gram(features: sparse.csr_matrix) -> np.ndarray:
    """[texts, texts], with 1 added for the intercept."""
    by_term = features.tocsc()
    is_common = np.diff(by_term.indptr) > _COMMON * features.shape[0]
    common = by_term[:, is_common]
    rare = by_term[:, ~is_common]
    products = np.ones((features.shape[0],) * 2, features.dtype)
    for start in range(0, common.shape[1], _BLOCK):
        dense = common[:, start : start + _BLOCK].toarray()
        products += dense @ dense.T
    by_text = rare.tocsr()
    for start in range(0, len(products), _BLOCK):
        products[start : start + _BLOCK] += (by_text[start : start + _BLOCK] @ rare.T).toarray()
    return products
