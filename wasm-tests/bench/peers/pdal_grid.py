"""pdal_grid.py SURVEY.laz OUTPUT.tif LAT LON...

Has PDAL grid a survey's ground at 1 m, and gives its time, its memory and its height at each place.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import pyproj
import rasterio


def grid(survey: str, output: str) -> float:
    stages = [
        {"type": "readers.las", "filename": survey},
        {"type": "filters.range", "limits": "Classification[2:2]"},
        # Each point counts for its own cell alone, which is PDAL's quickest way.
        {"type": "writers.gdal", "filename": output, "resolution": 1, "output_type": "mean", "binmode": True},
    ]
    began = time.perf_counter()
    pdal = Path(sys.executable).with_name("pdal")
    subprocess.run([pdal, "pipeline", "--stdin"], input=json.dumps(stages), text=True, check=True)
    return 1000 * (time.perf_counter() - began)


def heights_m(raster: str, lats: list[float], lons: list[float]) -> list[float]:
    with rasterio.open(raster) as source:
        xs, ys = pyproj.Transformer.from_crs(4326, source.crs, always_xy=True).transform(lons, lats)
        return [float(bands[0]) for bands in source.sample(zip(xs, ys))]


if __name__ == "__main__":
    ms = grid(sys.argv[1], sys.argv[2])
    peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    places = [float(text) for text in sys.argv[3:]]
    print(json.dumps({"ms": ms, "peak_mb": peak_mb, "heights_m": heights_m(sys.argv[2], places[::2], places[1::2])}))
