"""Writes `obstacles.json`: PASSAGE's shapes, distributions, costs and metrics as NumPy and SciPy compute them.

Usage: solve_obstacles.py SAMPLES_FOLDER
"""

import hashlib
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, stats
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Facts = dict[str, Any]

RANDOM = np.random.default_rng(5)
# The first row, the first column and the side of each crop. The second has cells with no data.
CROPS = {
    "dem/N43E006.hgt": (200, 700, 256),
    "dem/exploradores_aster_30m.tif": (300, 200, 200),
    "dem/utah_slate_canyon_1m.tif": (900, 100, 128),
}


def draw_shape(side: int) -> list[float]:
    """Row, column, a, b, angle and n."""
    sizes = (RANDOM.integers(2, side // 3, 2) / 2).tolist()
    exponent = round(float(np.exp(RANDOM.uniform(np.log(0.4), np.log(80)))), 3)
    return [*RANDOM.integers(0, side, 2).tolist(), *sizes, round(RANDOM.uniform(0, 2 * np.pi), 4), exponent]


def rasterise(shape: list[float], side: int) -> Mask:
    row, col, a, b, angle, n = shape
    dy, dx = np.indices((side, side)) - np.array([row, col])[:, None, None]
    x = dx * np.cos(angle) + dy * np.sin(angle)
    y = -dx * np.sin(angle) + dy * np.cos(angle)
    return (np.abs(x) / a) ** n + (np.abs(y) / b) ** n <= 1


def shape_facts() -> list[Facts]:
    upright = [[30, 30, 25, 25, 0, 2], [30, 30, 10, 5, 0, 1], [0, 63, 7.5, 12, 0, 80], [30, 30, 13, 13, 0, 3]]
    masks = [(shape, rasterise(shape, 64)) for shape in upright + [draw_shape(64) for _ in range(60)]]
    return [{"shape": s, "cells": int(m.sum()), "index_sum": int(np.flatnonzero(m).sum())} for s, m in masks]


def deciles() -> dict[str, list[float]]:
    laws = {
        "{type: log_uniform}": stats.loguniform(1, 80),
        "{type: uniform}": stats.uniform(1, 79),
        "{type: beta}": stats.beta(2, 5, 1, 79),
        "{type: beta, a: 0.3, b: 0.6}": stats.beta(0.3, 0.6, 1, 79),
        "{type: exponential}": stats.truncexpon(1, 1, 79),
        "{type: exponential, rate: 6}": stats.truncexpon(6, 1, 79 / 6),
    }
    return {name: law.ppf(np.arange(1, 10) / 10).tolist() for name, law in laws.items()}


def least_cost(height: Floats, blocked: Mask, objective: str, strict: bool, start: int, goal: int) -> float | None:
    side = len(height)
    low, relief = np.nanmin(height), np.nanmax(height) - np.nanmin(height)
    is_open = np.pad(~blocked & np.isfinite(height), 1)
    rows, cols = np.nonzero(is_open[1:-1, 1:-1])
    edges = []
    for down, right in [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]:
        allowed = is_open[rows + 1 + down, cols + 1 + right]
        if strict:
            allowed = allowed & is_open[rows + 1 + down, cols + 1] & is_open[rows + 1, cols + 1 + right]
        source = rows[allowed] * side + cols[allowed]
        target = source + down * side + right
        run = 30 * np.hypot(down, right)
        gain = np.maximum(0, height.flat[target] - height.flat[source])
        cost = {
            "elevation": run * (1 + 62.4 * ((height.flat[target] - low) / relief)),
            "slope_uphill": run * (1 + 8886.2 * (gain / relief)),
            "energy": run + 1125.3 * gain,
            "distance": run + 0 * gain,
        }[objective]
        edges.append((cost, source, target))
    costs, sources, targets = (np.concatenate(part) for part in zip(*edges))
    found = dijkstra(sparse.csr_array((costs, (sources, targets)), shape=(side**2, side**2)), indices=start)[goal]
    return float(found) if np.isfinite(found) else None


def route_facts(height: Floats) -> Facts:
    """A wall one cell thick lies across the crop. Only a route that cuts corners passes through it."""
    side = len(height)
    shapes = [draw_shape(side) for _ in range(14)] + [[side // 2, side // 2, side * 0.6, 0.5, 2.3562, 80]]
    mask = np.any([rasterise(shape, side) for shape in shapes], axis=0)
    start, goal = np.flatnonzero(~mask & np.isfinite(height))[[side * 5 + 7, -side * 6 - 9]].tolist()
    worlds = {
        "free": (height, np.zeros_like(mask), False),
        "cut": (height, mask, False),
        "strict": (height, mask, True),
        "penalty": (np.where(mask, np.nanmax(height) + 1e8, height), ~np.isfinite(height), False),
    }
    costs = {
        objective: {name: least_cost(h, b, objective, strict, start, goal) for name, (h, b, strict) in worlds.items()}
        for objective in ("elevation", "slope_uphill", "energy", "distance")
    }
    return {"side": side, "shapes": shapes, "start": start, "goal": goal, "costs": costs}


def separation_facts() -> Facts:
    route, reference = (np.cumsum(RANDOM.integers(-1, 2, (steps, 2)), axis=0) + 40 for steps in (45, 70))
    distances = cdist(route, reference)
    there, back = distances.min(axis=1), distances.min(axis=0)
    return {
        "route": route.tolist(),
        "reference": reference.tolist(),
        "assd": (there.mean() + back.mean()) / 2 / len(reference),
        "hausdorff_p95": max(np.percentile(there, 95), np.percentile(back, 95)),
    }


def main(samples: Path) -> None:
    import rasterio  # check_scenes.py borrows from this file, and runs without it.

    rows, cols = np.indices((48, 48))
    facts: Facts = {
        "digests": {n: hashlib.blake2b(b"x" * n, digest_size=8).hexdigest() for n in (0, 3, 128, 129, 300)},
        "shapes": shape_facts(),
        "deciles": deciles(),
        "separation": separation_facts(),
        "made_up": route_facts(((rows * 37 + cols * 91 + rows * cols * 13) % 101 + 3.0 * cols).astype(np.float64)),
    }
    for name, (row, col, side) in CROPS.items():
        with rasterio.open(samples / name) as raster:
            height = raster.read(1, masked=True).astype(np.float64).filled(np.nan)[row : row + side, col : col + side]
        facts[name] = {"row": row, "col": col, "unknown": int(np.isnan(height).sum()), **route_facts(height)}
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in facts.items())
    Path(__file__).with_name("obstacles.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
