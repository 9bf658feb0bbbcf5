"""point_graph.py SURVEY.laz WAYPOINTS.csv

PathGen's pipeline on its own stack (laspy, NumPy, SciPy), vectorised and on every core that those libraries can use.
"""

import json
import resource
import sys
import time

import laspy
import numpy as np
import pyproj
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

NEIGHBOURS, MAX_SLOPE_DEG, UPHILL, DOWNHILL = 10, 36.0, 5.0, 1.0


def thin(xyz: np.ndarray) -> np.ndarray:
    """Keeps at most five points a square metre: one from the middle and one from each quadrant."""
    local = xyz[:, :2] - xyz[:, :2].min(axis=0)
    cell, within = local.astype(np.int64), local % 1 - 0.5
    slot = np.where(np.abs(within).sum(axis=1) < 0.316, 4, (within[:, 0] > 0) * 2 + (within[:, 1] > 0))
    key = (cell[:, 1] * (cell[:, 0].max() + 1) + cell[:, 0]) * 5 + slot
    return xyz[np.unique(key, return_index=True)[1]]


def connect(nodes: np.ndarray) -> csr_matrix:
    count = len(nodes)
    nearest = cKDTree(nodes).query(nodes, NEIGHBOURS + 1, workers=-1)[1][:, 1:].astype(np.int32).ravel()
    rows = np.arange(0, nearest.size + 1, NEIGHBOURS)
    listed = csr_matrix((np.ones(nearest.size, bool), nearest, rows), (count, count))
    pairs = (listed + listed.T).tocoo()
    run = np.hypot(nodes[pairs.col, 0] - nodes[pairs.row, 0], nodes[pairs.col, 1] - nodes[pairs.row, 1])
    rise = nodes[pairs.col, 2] - nodes[pairs.row, 2]
    steepness = np.degrees(np.arctan2(np.abs(rise), run)) / MAX_SLOPE_DEG
    weight = np.hypot(run, rise) * (1 + np.where(rise > 0, UPHILL, DOWNHILL) * steepness)
    keep = steepness <= 1
    return csr_matrix((weight[keep], (pairs.row[keep], pairs.col[keep])), (count, count))


def main(survey_path: str, waypoints_path: str) -> None:
    began = time.perf_counter()
    survey = laspy.read(survey_path)
    to_map = pyproj.Transformer.from_crs(4326, survey.header.parse_crs(), always_xy=True)
    nodes = thin(survey.xyz)
    del survey
    graph = connect(nodes)
    waypoints = [to_map.transform(lon, lat) for lat, lon in np.loadtxt(waypoints_path, delimiter=",")]
    stops = [int(np.argmin((nodes[:, 0] - x) ** 2 + (nodes[:, 1] - y) ** 2)) for x, y in waypoints]
    cost = length_m = 0.0
    for start, goal in zip(stops, stops[1:]):
        costs, previous = dijkstra(graph, indices=start, return_predecessors=True)
        path = [goal]
        while previous[path[-1]] >= 0:
            path.append(previous[path[-1]])
        cost += costs[goal]
        length_m += np.linalg.norm(np.diff(nodes[path], axis=0), axis=1).sum()
    ms = 1000 * (time.perf_counter() - began)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(json.dumps({"ms": ms, "peak_mb": peak_mb, "cost": cost, "length_m": length_m}))


if __name__ == "__main__":
    main(*sys.argv[1:])
