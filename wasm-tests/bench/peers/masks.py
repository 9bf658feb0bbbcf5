"""masks.py FIELDS.json

Draws each field's superellipses, each by NumPy on its own bounding box.
"""

import json
import math
import sys
import zlib

import numpy as np
from timing import best_ms


def draw(shapes: list[list[float]], side: int) -> np.ndarray:
    mask = np.zeros((side, side), bool)
    for col, row, a, b, angle, exponent in shapes:
        cos, sin = math.cos(angle), math.sin(angle)
        wide, high = int(a * abs(cos) + b * abs(sin)), int(a * abs(sin) + b * abs(cos))
        top, left = max(row - high, 0), max(col - wide, 0)
        box = mask[top : row + high + 1, left : col + wide + 1]
        y, x = np.ogrid[top - row : top - row + box.shape[0], left - col : left - col + box.shape[1]]
        box |= np.abs((x * cos + y * sin) / a) ** exponent + np.abs((y * cos - x * sin) / b) ** exponent <= 1
    return mask


def main(path: str) -> None:
    with open(path) as file:
        fields = json.load(file)
    drawn = [best_ms(3, lambda: draw(shapes, fields["side"])) for shapes in fields["shapes"]]
    print(json.dumps({"times_ms": [ms for ms, _ in drawn], "checksums": [zlib.adler32(mask) for _, mask in drawn]}))


if __name__ == "__main__":
    main(sys.argv[1])
