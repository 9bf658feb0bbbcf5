"""rasterized.py MAP.pgm CELL_M STEP_M LENGTH_M TOLERANCE_M DIAMETER_M

Finds the pairs of raster points whose shortest way has about that length, by one SciPy Dijkstra from each start: over
the whole map, and again with `limit` set to the longest length wanted.
"""

import json
import math
import sys

import numpy as np
from scipy.ndimage import distance_transform_edt
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from skimage.io import imread
from timing import best_ms

FREE_GREY = 250


def graph_of(is_open: np.ndarray) -> csr_matrix:
    cells = np.flatnonzero(is_open)
    sources, targets, weights = [], [], []
    for down, across in np.ndindex(3, 3):
        near = cells + (down - 1) * is_open.shape[1] + across - 1
        joined = is_open.flat[near] & (near != cells)
        sources.append(cells[joined])
        targets.append(near[joined])
        weights.append(np.full(joined.sum(), math.hypot(down - 1, across - 1)))
    ends = np.concatenate(sources), np.concatenate(targets)
    return csr_matrix((np.concatenate(weights), ends), (is_open.size, is_open.size))


def lengths_m(image: np.ndarray, settings: list[float], is_limited: bool) -> list[float]:
    cell_m, step_m, length_m, tolerance_m, diameter_m = settings
    clearance = distance_transform_edt(np.pad(image >= FREE_GREY, 1))[1:-1, 1:-1]
    is_open = (clearance > math.ceil(diameter_m / 2 / cell_m))[::-1].copy()
    graph, lattice = graph_of(is_open), np.zeros_like(is_open)
    lattice[:: round(step_m / cell_m), :: round(step_m / cell_m)] = True
    points, found = np.flatnonzero(lattice & is_open), []
    limit = (length_m + tolerance_m) / cell_m + 1 if is_limited else np.inf
    for start in points:
        ways_m = cell_m * dijkstra(graph, indices=start, return_predecessors=True, limit=limit)[0][points]
        found += ways_m[np.abs(ways_m - length_m) <= tolerance_m + 1e-9].tolist()
    return found


def main(path: str, *numbers: str) -> None:
    image, settings = imread(path), [float(number) for number in numbers]
    ms, found = best_ms(3, lambda: lengths_m(image, settings, False))
    limited_ms, _ = best_ms(3, lambda: lengths_m(image, settings, True))
    print(json.dumps({"ms": ms, "limited_ms": limited_ms, "lengths_m": found}))


if __name__ == "__main__":
    main(*sys.argv[1:])
