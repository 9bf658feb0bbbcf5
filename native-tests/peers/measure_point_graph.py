"""Writes `point_graph.json`: SciPy's neighbours and cheapest paths, for Cairn's `points` model to be held to.

It also writes the two fixtures that they are about: `rough.laz`, and `graph`, a folder that Cairn had no part in.
Needs numpy, scipy, laspy with lazrs, pyproj, and the native program in `build/native`.
"""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import laspy
import numpy as np
import pyproj
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

Floats = NDArray[np.float64]

PEERS = Path(__file__).resolve().parent
FIXTURES = PEERS.parent / "fixtures"
CAIRN = PEERS.parents[1] / "build/native/cairn"
CORNER = np.array([518_000.0, 4_250_000.0, 1300.0])
SIDE_M = 24
random = np.random.default_rng(1)


def rough_points(count: int) -> tuple[Floats, NDArray[np.bool_]]:
    """Hummocks, a block with sheer sides, and a few returns from brush."""
    x, y = random.uniform(0, SIDE_M, (2, count))
    is_brush = random.random(count) < 0.004
    z = 1.2 * np.sin(x / 3) * np.cos(y / 4) + 3 * ((x > 17) & (y > 17)) + is_brush * random.uniform(0.4, 2, count)
    return np.column_stack([x, y, z]) + CORNER, is_brush


def write_survey(path: Path) -> None:
    points, is_brush = rough_points(6 * SIDE_M**2)
    header = laspy.LasHeader(point_format=6, version="1.4")
    header.scales, header.offsets = [0.0001] * 3, CORNER
    header.add_crs(pyproj.CRS("EPSG:6341"))
    survey = laspy.LasData(header)
    survey.xyz = points
    survey.classification = np.where(is_brush, 3, 2)
    survey.write(path)


def edges_of(nodes: Floats) -> Floats:
    """Rows of source, destination and weight, sorted."""
    nearest = cKDTree(nodes).query(nodes, k=11)[1][:, 1:]
    listed = np.column_stack([np.repeat(np.arange(len(nodes)), 10), nearest.ravel()])
    pairs = np.unique(np.vstack([listed, listed[:, ::-1]]), axis=0)
    offsets = nodes[pairs[:, 1]] - nodes[pairs[:, 0]]
    slope_deg = np.degrees(np.arctan2(np.abs(offsets[:, 2]), np.hypot(offsets[:, 0], offsets[:, 1])))
    weights = np.linalg.norm(offsets, axis=1) * (1 + np.where(offsets[:, 2] > 0, 5, 1) * slope_deg / 36)
    return np.column_stack([pairs, weights])[slope_deg <= 36]


def legs_on(nodes: Floats, edges: Floats) -> list[dict[str, Any]]:
    graph = csr_matrix((edges[:, 2], (edges[:, 0].astype(int), edges[:, 1].astype(int))), shape=(len(nodes),) * 2)
    on_map = cKDTree(nodes[:, :2])
    ends = [[[2, 3], [21, 12]], [[3, 3], [21, 21]], *random.uniform(1, SIDE_M - 1, (10, 2, 2)).round(2)]
    legs = []
    for start, goal in np.array(ends) + CORNER[:2]:
        cost = dijkstra(graph, indices=on_map.query(start)[1])[on_map.query(goal)[1]]
        legs.append({"from": list(start), "to": list(goal), "cost": cost if np.isfinite(cost) else None})
    return legs


def write_foreign_graph(folder: Path) -> list[dict[str, Any]]:
    """Its nodes are stored by column, and its weights are not in metres."""
    nodes = rough_points(SIDE_M**2 // 3)[0]
    edges = edges_of(nodes)
    edges[:, 2] *= random.uniform(0.01, 0.5, len(edges))
    folder.mkdir(exist_ok=True)
    np.save(folder / "nodes.npy", np.asfortranarray(nodes))
    np.save(folder / "edges.npy", random.permutation(edges))
    (folder / "meta.json").write_text('{ "epsg": 6341, "laz_path": "rough.laz" }\n')
    return legs_on(nodes, edges)


def main() -> None:
    write_survey(FIXTURES / "rough.laz")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([CAIRN, "build", FIXTURES / "rough.laz", "--artifacts", folder], check=True)
        nodes, exported = np.load(f"{folder}/nodes.npy"), np.load(f"{folder}/edges.npy")
    edges = edges_of(nodes)
    np.testing.assert_allclose(exported, edges, rtol=1e-12)
    values = {
        "nodes": len(nodes),
        "edges": len(edges),
        "total_weight": edges[:, 2].sum(),
        "legs": legs_on(nodes, exported),
        "stored_legs": write_foreign_graph(FIXTURES / "graph"),
    }
    (PEERS / "point_graph.json").write_text(json.dumps(values) + "\n")


if __name__ == "__main__":
    main()
