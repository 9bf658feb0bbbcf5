"""Writes search.json: what Python draws for random searches, and what PyYAML makes of merge keys. Needs PyYAML.

A search seeds one generator, and each draw takes one value for each dimension, in the order written. The draw is named
after the SHA-1 of its values as JSON.
"""

import hashlib
import json
import math
import random
from pathlib import Path
from typing import Any

import yaml

Dimension = dict[str, Any]

EVERY_KIND: dict[str, Dimension] = {
    "speed": {"type": "float", "low": -1, "high": 2.5},
    "gain": {"type": "float", "low": 0.000001, "high": 1000, "log": True},
    "crowd": {"type": "int", "low": -3, "high": 4},
    "particles": {"type": "int", "low": 10, "high": 5000, "log": True},
    "even": {"type": "int", "low": 1, "high": 12, "step": 2},
    "rate": {"type": "int", "low": 5, "high": 99, "step": 20, "log": True},
    "wide": {"type": "int", "low": 0, "high": 10**15},
    "fixed": {"type": "int", "low": 7, "high": 7},
    "is_wet": {"type": "bool"},
    "thing": {
        "type": "choice",
        "values": ['d\u00e9p\u00f4t "\U0001f916"\n', 2.0, 3, None, [1, True], {"y": 1, "x": []}],
    },
}

# The dimensions of RoboVAST's navigation_search.vast.
NAVIGATION: dict[str, Dimension] = {
    "path_length": {"type": "float", "low": 5.0, "high": 15.0},
    "obstacle_amt": {"type": "int", "low": 0, "high": 5},
    "path_seed": {"type": "int", "low": 0, "high": 100000},
    "laserscan_gaussian_noise_std_deviation": {"type": "choice", "values": [0.0, 0.1]},
}

MERGES = [
    "a: &a {x: 1, y: 2}\nb: {z: 3, <<: *a, x: 4}",
    "a: &a {x: 1, y: 2}\nb: &b {y: 3, z: 4}\nc: {<<: [*a, *b], w: 5}",
    "a: &a {x: 1}\nb: &b {<<: *a, y: 2}\nc: &c {<<: *b, x: 3}\nd: [*c, {<<: [*a, *c]}, *b]",
    "a: &a {x: 1, y: 2}\nb: {<<: *a, <<: {y: 3}}",
    "a: &a {x: 1}\nb: {'<<': *a, y: 2}\nc: {\"<<\": 1, <<: *a}",
    "a: &a {deep: {x: 1, y: 2}}\nb: {<<: *a, deep: {x: 3}}",
    "a: {<<: {<<: {x: 1, y: 1}, y: 2}, z: null}\nb: {<<: []}\nc: {!!merge m: {x: 1}}",
]


def value_of(dimension: Dimension, stream: random.Random) -> object:
    if "low" not in dimension:
        return stream.choice(dimension.get("values", [False, True]))
    low, high = dimension["low"], dimension["high"]
    is_whole = dimension["type"] == "int"
    if dimension.get("log"):
        number = math.exp(stream.uniform(math.log(low), math.log(high)))
    else:
        number = stream.randint(low, high) if is_whole else stream.uniform(float(low), float(high))
    if not is_whole:
        return number
    step = dimension.get("step", 1)
    return min(low + step * round((round(number) - low) / step), high)


def search(space: dict[str, Dimension], seed: int, count: int) -> dict[str, object]:
    stream = random.Random(seed)
    draws = [{name: value_of(dimension, stream) for name, dimension in space.items()} for _ in range(count)]
    digests = [hashlib.sha1(json.dumps(draw, sort_keys=True).encode()).hexdigest() for draw in draws]
    return {"search_space": space, "seed": seed, "draws": draws, "names": ["c" + digest[:12] for digest in digests]}


recorded = {
    "searches": [search(NAVIGATION, 0, 40), search(EVERY_KIND, 42, 20), search(EVERY_KIND, -(2**40), 10)],
    "merges": [{"yaml": text, "value": yaml.safe_load(text)} for text in MERGES],
}
Path(__file__).with_name("search.json").write_text(json.dumps(recorded, ensure_ascii=False) + "\n", encoding="utf-8")
