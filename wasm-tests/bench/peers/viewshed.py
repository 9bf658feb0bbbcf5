"""viewshed.py terrain DEM OUTPUT.tif SIDE | time TERRAIN.tif X Y | agreement OURS.tif THEIRS.tif

`terrain` mirrors a terrain model outward to fill a square, and prints the position of its middle cell. `time` times the
function behind gdal_viewshed, from memory to memory. `agreement` compares two maps of sight, cell by cell.
"""

import json
import sys
from ctypes import CDLL, c_double, c_void_p
from pathlib import Path

import numpy as np
import rasterio
from timing import best_ms

EDGE_MODE = 2
NORMAL_OUTPUT = 1


def terrain(dem: str, output: str, side_text: str) -> dict[str, float]:
    side = int(side_text)
    with rasterio.open(dem) as source:
        heights, crs, transform = source.read(1), source.crs, source.transform
    heights = np.pad(heights, [(0, max(side - count, 0)) for count in heights.shape], mode="symmetric")[:side, :side]
    layout = {"width": side, "height": side, "count": 1, "dtype": "float32", "tiled": True, "compress": "deflate"}
    with rasterio.open(output, "w", crs=crs, transform=transform, **layout) as out:
        out.write(heights, 1)
        x, y = out.xy(side // 2, side // 2)
    return {"x": x, "y": y}


def time(path: str, x: str, y: str) -> dict[str, float]:
    gdal = CDLL(str(Path(sys.prefix, "lib/libgdal.so")))

    def handle(function: str, *arguments: object) -> c_void_p:
        getattr(gdal, function).restype = c_void_p
        if not (address := getattr(gdal, function)(*arguments)):
            raise RuntimeError(f"{function} failed.")
        return c_void_p(address)

    gdal.GDALAllRegister()
    file = handle("GDALOpen", path.encode(), 0)
    copy = handle("GDALCreateCopy", handle("GDALGetDriverByName", b"MEM"), b"", file, 0, None, None, None)
    band = handle("GDALGetRasterBand", copy, 1)
    # The place, the two heights, the four values to write and the curvature.
    numbers = [c_double(value) for value in (float(x), float(y), 3, 1, 255, 0, 0, -1, 0.75)]
    arguments = (band, b"MEM", b"", None, *numbers, EDGE_MODE, c_double(0), None, None, NORMAL_OUTPUT, None)
    return {"ms": best_ms(3, lambda: handle("GDALViewshedGenerate", *arguments))[0]}


def agreement(ours: str, theirs: str) -> dict[str, float]:
    with rasterio.open(ours) as first, rasterio.open(theirs) as second:
        return {"share": float(np.mean((first.read(1) == 1) == (second.read(1) > 0)))}


if __name__ == "__main__":
    actions = {action.__name__: action for action in (terrain, time, agreement)}
    print(json.dumps(actions[sys.argv[1]](*sys.argv[2:])))
