"""The scores of one text, with the boundaries that were chosen."""

from matplotlib.figure import Figure

from ..inference.segmenter import Segmentation
from ..terminal import printable
from .pages import plain


def segment_plot(found: Segmentation) -> Figure:
    figure = Figure((12, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(found.scores, color="slategrey", linewidth=0.6, label="Evidence for a boundary")
    axes.plot(found.boundaries, [found.scores[i] for i in found.boundaries], "o", color="crimson", ms=4, label="Chosen")
    title = plain(printable(f"{found.id}: {len(found.segments)} segments"))
    axes.set(xlabel="Unit", title=title, xlim=(0, found.n_units))
    figure.legend(loc="outside lower right", frameon=False, ncols=2)
    return figure
