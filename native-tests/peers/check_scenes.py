"""Opens every scene in a folder with NumPy, zstandard and PyYAML, and solves it again with SciPy.

Usage: check_scenes.py FOLDER. Prints how many routes it checked.
"""

import sys
from pathlib import Path

import numpy as np
import yaml
import zstandard
from solve_obstacles import least_cost


def check(metadata: Path) -> int:
    facts = yaml.safe_load(metadata.read_text())
    split, side = metadata.parents[3], facts["resolution"]
    stem = metadata.relative_to(split / "metadata").with_suffix("")
    raw = zstandard.decompress((split / "tensors" / f"{stem}.npy.zst").read_bytes())
    tensor = np.frombuffer(raw, "<f4").reshape(side, side, 3)
    low, high = facts["calibration"]["min"], facts["calibration"]["max"]
    height = tensor[..., 0].astype(np.float64) * (high - low) + low
    mask = tensor[..., 2] == 1
    (start,), (goal,) = (np.flatnonzero(tensor[..., 1] == marker) for marker in (0, 1))
    assert [divmod(start, side), divmod(goal, side)] == [(end["i"], end["j"]) for end in facts["markers"].values()]
    assert mask.mean() == facts["obstacles"]["ratio_actual"] <= facts["obstacles"]["ratio_target"]

    for solver, variants in facts["paths"].items():
        for variant, listed in variants.items():
            blocked = mask & (variant == "obstacles")
            route = np.loadtxt(split / "paths" / solver / variant / f"{stem}.csv", int, delimiter=",")
            assert len(route) == listed["length"] and (route[[0, -1]] @ [side, 1] == [start, goal]).all()
            assert (np.abs(np.diff(route, axis=0)).max(axis=1) == 1).all() and not blocked[tuple(route.T)].any()
            # With all else blocked, the cheapest way is the route itself.
            off_route = np.ones_like(mask)
            off_route[tuple(route.T)] = False
            for walls in (blocked, off_route):
                cost = least_cost(height, walls, facts["solvers"][solver]["cost_model"], False, start, goal)
                np.testing.assert_allclose(listed["cost"], cost, rtol=1e-9)
    return sum(map(len, facts["paths"].values()))


if __name__ == "__main__":
    print(sum(map(check, Path(sys.argv[1]).rglob("*.yaml"))))
