"""Writes what gdal_viewshed sees from masts on made-up hills and on the real samples, at every fifth cell.

Usage: see_from_mast.py SAMPLES > sight.json
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import rasterio
from rasterio.transform import from_origin

STRIDE = 5
# A radio wave bends as if the Earth were a third larger.
CURVATURE = "0.75"
# The file, the mast's column and its row from the south, and the two heights.
MASTS = [
    ("hills", 70, 120, 3.0, 1.0),
    ("hills", 0, 199, 10.0, 0.5),
    ("dem/mdrs_urc2024_site_1m_cog.tif", 200, 240, 3.0, 1.0),
    ("dem/mdrs_urc2024_site_1m_cog.tif", 40, 60, 2.0, 0.0),
    ("dem/utah_slate_canyon_1m.tif", 150, 150, 5.0, 1.0),
]


def write_hills(path: Path) -> None:
    """As in radio_test.cpp."""
    x, y = np.meshgrid(np.arange(240) + 0.5, np.arange(200)[::-1] + 0.5)
    heights = 4 * np.sin(x / 17) * np.cos(y / 13) + 1.5 * np.sin((x + 2 * y) / 9)
    profile = {"width": 240, "height": 200, "count": 1, "dtype": "float32", "crs": "EPSG:32612"}
    with rasterio.open(path, "w", transform=from_origin(500_000, 4_000_200, 1, 1), **profile) as out:
        out.write(heights.astype("float32"), 1)


def rows_in_sight(terrain: Path, col: int, row: int, mast_m: float, antenna_m: float, out: Path) -> list[str]:
    with rasterio.open(terrain) as dem:
        x, y = dem.xy(dem.height - 1 - row, col)
    options = {"-ox": x, "-oy": y, "-oz": mast_m, "-tz": antenna_m, "-cc": CURVATURE, "-vv": 1}
    words = [str(word) for pair in options.items() for word in pair]
    subprocess.run([Path(sys.executable).with_name("gdal_viewshed"), "-q", *words, terrain, out], check=True)
    with rasterio.open(out) as seen:
        return ["".join(map(str, line)) for line in seen.read(1)[::-1][::STRIDE, ::STRIDE]]


def main() -> None:
    found = []
    with tempfile.TemporaryDirectory() as folder:
        hills = Path(folder, "hills.tif")
        write_hills(hills)
        for name, col, row, mast_m, antenna_m in MASTS:
            terrain = hills if name == "hills" else Path(sys.argv[1], name)
            rows = rows_in_sight(terrain, col, row, mast_m, antenna_m, Path(folder, "seen.tif"))
            found.append({"file": name, "cell": [col, row], "mast_m": mast_m, "antenna_m": antenna_m, "rows": rows})
    print(json.dumps({"stride": STRIDE, "masts": found}, indent=2))


main()
