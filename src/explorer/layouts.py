"""Places on the page for a graph of neighbours, and for a map of the whole collection."""

from dataclasses import dataclass

import networkx
import numpy as np
from scipy import sparse

from ..library.library import Library
from ..library.work import Work
from ..models.views.spaces import weighted_mean

MAX_MAPPED = 6000
_SVD_WIDTH = 50


def graph_places(
    library: Library, works: list[Work], edges: list[tuple[int, int]], weights: dict[str, float]
) -> np.ndarray:
    """[works, 2]. As in SubRosa, an edge's length goes with the square of the distance."""
    distances = 1 - weighted_mean((weight, *library.cosines(works, view)) for view, weight in weights.items())
    unit = np.mean([distances[edge] ** 2 for edge in edges]) + 1e-6 if edges else 1
    lengths = 0.35 + np.square(distances) / unit  # the constant leaves room for the titles
    graph = networkx.empty_graph(len(works))
    graph.add_weighted_edges_from((a, b, lengths[a, b]) for a, b in edges)
    # Works that no edge joins keep apart, and those that are alike less far.
    paths = np.minimum(networkx.floyd_warshall_numpy(graph), 4 * lengths.max())
    wanted = np.where(networkx.to_numpy_array(graph) > 0, lengths, 0.8 * paths + 0.2 * np.minimum(paths, lengths))
    places = networkx.kamada_kawai_layout(graph, {i: dict(enumerate(row)) for i, row in enumerate(wanted)})
    return np.array([places[i] for i in range(len(works))])


@dataclass(frozen=True)
class WorkMap:
    rows: np.ndarray  # the works that are on it
    places: np.ndarray  # [rows, 2]


def map_of(library: Library, weights: dict[str, float]) -> WorkMap:
    """The weighted views side by side, cut to 50 dimensions by SVD, then to 2 by t-SNE."""
    from openTSNE import TSNE
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    snapshot = library.snapshot
    rows = np.flatnonzero(np.logical_or.reduce([snapshot.present(view) for view in weights]))
    rows = np.sort(np.random.default_rng(0).permutation(rows)[:MAX_MAPPED])
    joined = sparse.hstack([sparse.csr_matrix(snapshot.vectors[v][rows]) * w**0.5 for v, w in weights.items()])
    left, sizes, _ = randomized_svd(normalize(joined), min(_SVD_WIDTH, *joined.shape), n_iter=3, random_state=0)
    points = np.pad(normalize(left * sizes), ((0, 0), (0, max(2 - len(sizes), 0))))
    if len(np.unique(points.round(4), axis=0)) < 8:
        return WorkMap(rows, points[:, -2:])
    tsne = TSNE(
        perplexity=min(30, (len(rows) - 1) / 4),
        early_exaggeration_iter=100,
        n_iter=250,
        neighbors="exact",
        random_state=0,
    )
    return WorkMap(rows, np.array(tsne.fit(points)))
