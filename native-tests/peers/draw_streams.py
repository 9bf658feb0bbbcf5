"""Writes streams.json: what Python's and NumPy's own generators draw. Needs NumPy."""

import json
import random
from pathlib import Path

import numpy as np


def python_draws(seed: int) -> dict[str, object]:
    stream = random.Random(seed)
    bounds = [1, 2, 8, 10, 2**32, 10**15]
    return {"seed": seed, "uniform": stream.uniform(-3, 7), "below": [[n, stream.randrange(n)] for n in bounds]}


def numpy_draws(seed: int) -> dict[str, object]:
    stream = np.random.RandomState(seed)
    return {
        "seed": seed,
        "uniform": stream.uniform(-3, 7),
        "below": [[n, int(stream.randint(n))] for n in [1, 2, 3, 8, 9, 1000]],
        "normal": [stream.normal(10, 2) for _ in range(15)],
    }


streams = {
    "python": [python_draws(seed) for seed in [0, 42, -7, 2**32, 2**62 + 5]],
    "numpy": [numpy_draws(seed) for seed in [0, 42, 2**32 - 1]],
}
Path(__file__).with_name("streams.json").write_text(json.dumps(streams) + "\n")
