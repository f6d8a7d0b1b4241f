"""Poisson learning with a linear term: what a few labels and the unlabeled target give alone."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import ridge_regression
from sklearn.neighbors import NearestNeighbors

from hdarepro.arrays import Floats, Ints
from hdarepro.errors import InputError
from hdarepro.methods.base import Count, Grid, Method, NonNegative, Positive, Problem, Setting
from hdarepro.numerics.rows import one_hot, unit_rows
from hdarepro.numerics.subspaces import principal_directions

COMPONENTS, NEIGHBORS, STEPS, RIDGE, LINEAR_WEIGHT = 50, 10, 30, 1.0, 0.5
SAME_PLACE = 1e-6  # Unit rows that are nearer than this differ only by round-off.

BIBTEX = """\
@inproceedings{calder2020poisson,
  author = {Calder, Jeff and Cook, Brendan and Thorpe, Matthew and Slep{\\v{c}}ev, Dejan},
  title = {Poisson Learning: Graph Based Semi-Supervised Learning at Very Low Label Rates},
  booktitle = {International Conference on Machine Learning},
  year = {2020},
}"""


@dataclass(eq=False, repr=False)
class Poisson(Method):
    """Spread the target's few labels over a graph of its rows. No source row is read.

    W joins each target row to its nearest others, and D holds W's row sums. B is 0, but for each
    labeled row, which holds its one-hot label less the mean of those labels. From u = 0,

        u ← (B + Wu) / D

    takes `steps` steps towards a solution of the Poisson equation (D − W)u = B. A row's score is
    the weighted mean of u over its nearest fitted rows, plus `linear_weight` times the score of a
    ridge regression on the labeled rows. Each term is first scaled to a deviation of 1.

    The published method is the graph and the iteration, with a stopping rule. Ours fixes the
    number of steps, builds the graph on principal components, adds the linear term, and averages
    over neighbours, so that it can score new rows. The defaults were chosen on some of the data
    sets of the shipped leaderboards.

    Parameters
    ----------
    components : int, default=50
        The most principal components in which distances are measured.
    neighbors : int, default=10
        How many others each row is joined to; all of them, in a smaller target.
    steps : int, default=30
        The steps of the iteration. A label travels one edge a step.
    ridge : float, default=1.0
        The penalty of the ridge regression. It suits rows of unit length.
    linear_weight : float, default=0.5
        The weight of the ridge regression's score, where the graph's has 1.

    Attributes
    ----------
    scorer_ : PoissonScorer
        The graph, u, and the regression's coefficients.

    References
    ----------
    Calder, Cook, Thorpe and Slepčev, Poisson learning: graph based semi-supervised learning at
    very low label rates, ICML 2020.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> from hdarepro.methods import Poisson
    >>> X, y = load_digits(return_X_y=True)  # The first 30 rows hold each digit three times.
    >>> model = Poisson().fit(X[:0], y[:0], X_unlabeled=X[30:], X_labeled=X[:30], y_labeled=y[:30])
    >>> round(model.score(X[30:], y[30:]), 1)
    0.9
    """

    components: Count = COMPONENTS
    neighbors: Count = NEIGHBORS
    steps: Count = STEPS
    ridge: Positive = RIDGE
    linear_weight: NonNegative = LINEAR_WEIGHT

    id = "poisson"
    heading = "Poisson"
    setting = Setting.TARGET_ONLY
    citation = "Calder, Cook, Thorpe and Slepčev, ICML 2020, with a linear term added"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"neighbors": [NEIGHBORS, 5, 20]}
    requires = frozenset({"labeled_target"})
    ignores = frozenset({"source", "source_labels"})

    def _fit(self, problem: Problem) -> None:
        X = problem.X_target
        graph = NeighborGraph(X, self.components, self.neighbors)
        labeled = np.arange(len(problem.y_labeled))
        settings = self.steps, self.ridge, self.linear_weight
        self.scorer_, _ = spread_labels(
            graph, X, labeled, problem.y_labeled, problem.n_classes, *settings
        )

    def _scores(self, X: Floats) -> Floats:
        return self.scorer_.scores(X)


class NeighborGraph:
    """The sparse graph of each row's nearest others. It needs no label, so folds can share it.

    Distances δ are those between the rows' leading principal components, scaled to length 1. An
    edge weighs exp(−4δ²/δₖ²), where δₖ is the distance to the farthest of the k neighbours.

    Attributes
    ----------
    weights : sparse array, rows x rows
        W, the mean of those edges and their transpose.
    fitted_averages : sparse array, rows x rows
        `averages` of the fitted rows, kept so that they are searched only once.
    """

    def __init__(self, X: Floats, components: int = COMPONENTS, neighbors: int = NEIGHBORS) -> None:
        self.centre = X.mean(axis=0)
        self.directions = principal_directions(X, components)
        if not self.directions.size:
            raise InputError("Poisson needs target rows that differ, and these are all the same")
        self.n_rows, self.neighbors = len(X), neighbors
        self._index = NearestNeighbors(algorithm="brute").fit(self._project(X))

        distances, nearest = self._search(X)
        self.fitted_averages = self._averages(distances, nearest)
        # Among its own copies a row need not come first, or at all: then the last one goes.
        is_itself = nearest == np.arange(len(X))[:, None]
        is_itself[~is_itself.any(axis=1), -1] = True
        others = ~is_itself
        edges = self._edges(
            distances[others].reshape(len(X), -1), nearest[others].reshape(len(X), -1)
        )
        self.weights = (edges + edges.T) / 2

    def averages(self, X: Floats) -> csr_array:
        """Rows of X x fitted rows: the weights, summing to 1, of each row's nearest fitted rows."""
        return self._averages(*self._search(X))

    def _project(self, X: Floats) -> Floats:
        return unit_rows((X - self.centre) @ self.directions)

    def _search(self, X: Floats) -> tuple[Floats, Ints]:
        """Distances to the nearest fitted rows, and their indices: one spare, for a row itself."""
        return self._index.kneighbors(self._project(X), min(self.neighbors + 1, self.n_rows))

    def _averages(self, distances: Floats, nearest: Ints) -> csr_array:
        edges = self._edges(distances[:, : self.neighbors], nearest[:, : self.neighbors])
        return csr_array(edges.multiply(1 / edges.sum(axis=1)[:, None]))

    def _edges(self, distances: Floats, nearest: Ints) -> csr_array:
        reach = np.maximum(distances[:, -1:], SAME_PLACE)
        weights = np.exp(-4 * (distances / reach) ** 2)
        rows = np.repeat(np.arange(len(nearest)), nearest.shape[1])
        return csr_array((weights.ravel(), (rows, nearest.ravel())), (len(nearest), self.n_rows))


class PoissonScorer(NamedTuple):
    """What one set of labels gives on a graph. Both matrices are scaled, ready to be added."""

    graph: NeighborGraph
    potential: Floats  # u: fitted rows x classes.
    coefficients: Floats  # Features x classes.

    def scores(self, X: Floats) -> Floats:
        """Rows x classes, for any rows of the target."""
        return self.graph.averages(X) @ self.potential + (X - self.graph.centre) @ self.coefficients


def spread_labels(
    graph: NeighborGraph,
    X: Floats,
    labeled: Ints,
    y: Ints,
    n_classes: int,
    steps: int = STEPS,
    ridge: float = RIDGE,
    linear_weight: float = LINEAR_WEIGHT,
) -> tuple[PoissonScorer, Floats]:
    """Fit the graph of the rows X to the labels y of X[labeled].

    Returns the scorer, and its scores for X, which need no further search. Each row of scores sums
    to 0, as each row of B does. A class that y lacks scores 0.
    """
    targets = one_hot(y, n_classes)
    targets -= targets.mean(axis=0)
    B = np.zeros((len(X), n_classes))
    B[labeled] = targets

    degrees = graph.weights.sum(axis=1)[:, None]
    u = np.zeros_like(B)
    for _ in range(steps):
        u = (B + graph.weights @ u) / degrees
    graph_scores = graph.fitted_averages @ u

    centred = X - graph.centre
    coefficients = ridge_regression(centred[labeled], targets, ridge).reshape(n_classes, -1).T
    linear_scores = centred @ coefficients

    graph_scale = 1 / (graph_scores.std() or 1)
    linear_scale = linear_weight / (linear_scores.std() or 1)
    scorer = PoissonScorer(graph, graph_scale * u, linear_scale * coefficients)
    return scorer, graph_scale * graph_scores + linear_scale * linear_scores
