"""leg.py FOLDER

One leg over the heights and the sixteen moves that native-tests/bench/moves.cpp wrote there. Only the searches are
timed. SciPy gets Cairn's graph exactly. scikit-image has neither knight's moves nor costs that depend on the heading,
so it gets eight neighbours, and for each cell the mean cost of a metre driven from it.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from skimage.graph import MCP_Geometric
from timing import best_ms

SLOPE_LIMIT_RAD, UPHILL, DOWNHILL = np.radians(36), 5.0, 1.0


def main(folder: Path) -> None:
    leg = json.loads((folder / "leg.json").read_text())
    heights, allowed = np.load(folder / "heights.npy").astype(float), np.load(folder / "moves.npy")
    sources, targets, weights, per_metre = [], [], [], []
    for move, (across, up) in enumerate(leg["moves"]):
        source = np.flatnonzero(allowed >> move & 1).astype(np.int32)
        target = source + up * heights.shape[1] + across
        run = np.hypot(across * leg["cell_m"][0], up * leg["cell_m"][1])
        rise = heights.flat[target] - heights.flat[source]
        steepness = np.arctan(np.abs(rise) / run) / SLOPE_LIMIT_RAD
        sources.append(source)
        targets.append(target)
        weights.append(np.hypot(run, rise) * (1 + np.where(rise > 0, UPHILL, DOWNHILL) * steepness))
        per_metre.append(weights[-1] / run)
    source = np.concatenate(sources)
    graph = csr_matrix((np.concatenate(weights), (source, np.concatenate(targets))), (heights.size, heights.size))
    scipy_ms, (costs, _) = best_ms(3, lambda: dijkstra(graph, indices=leg["start"], return_predecessors=True))

    counts = np.bincount(source, minlength=heights.size)
    sums = np.bincount(source, np.concatenate(per_metre), heights.size)
    cell_costs = np.where(counts > 0, sums / np.maximum(counts, 1), np.inf).reshape(heights.shape)
    search = MCP_Geometric(cell_costs, sampling=leg["cell_m"][::-1])
    start, goal = (np.unravel_index(leg[end], heights.shape) for end in ("start", "goal"))
    skimage_ms, _ = best_ms(3, lambda: search.find_costs([start], [goal]))
    print(json.dumps({"scipy_ms": scipy_ms, "skimage_ms": skimage_ms, "cost": costs[leg["goal"]] + leg["ends_cost"]}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
