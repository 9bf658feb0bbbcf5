"""Writes `samples.json`: what laspy, rasterio, pyproj and Python's own parsers find in the sample files.

Usage: measure_samples.py SAMPLES_FOLDER
"""

import csv
import json
import re
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import laspy
import numpy as np
import pyproj
import rasterio
from numpy.typing import NDArray
from PIL import Image

Floats = NDArray[np.float64]
Facts = dict[str, Any]

US_FOOT_M = 1200 / 3937
GEOD = pyproj.Geod(ellps="WGS84")

# Where laspy does not read a file's units or user-defined keys, these come from the samples' own notes.
LOCAL = {"autzen_thin.copc.laz", "lake_no_crs.laz", "las13_waveform.las", "lone_star.copc.laz", "wkt_in_evlr.las"}
CRS = {
    "pennsylvania_las10_ftus.laz": "EPSG:2271",
    "user_defined_tm_unclassified.laz": "+proj=tmerc +lon_0=19 +k=0.9993 +x_0=500000 +y_0=-5300000 +ellps=GRS80",
}
HEIGHT_UNIT_M = {
    "autzen_bmx_m_and_ftus.las": US_FOOT_M,
    "autzen_trim_intl_ft.laz": 0.3048,
    "new_mexico_ftus.las": US_FOOT_M,
    "pennsylvania_las10_ftus.laz": US_FOOT_M,
}


def positions(crs: Any, x: Floats, y: Floats) -> list[Facts]:
    if crs is None:
        return [{"x": round(a, 3), "y": round(b, 3)} for a, b in zip(x, y)]
    lons, lats = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform(x, y)
    return [{"lat": round(lat, 8), "lon": round(lon, 8)} for lat, lon in zip(lats, lons)]


def describe(crs: Any, box: tuple[float, ...], heights: Floats, probes: tuple[Floats, Floats, Floats]) -> Facts:
    west, south, east, north = box
    x, y = (west + east) / 2, (south + north) / 2
    centre, *ends = positions(crs, np.array([x, west, east, x, x]), np.array([y, y, y, south, north]))
    size_m = [east - west, north - south]
    if crs is not None:
        size_m = [GEOD.inv(a["lon"], a["lat"], b["lon"], b["lat"])[2] for a, b in (ends[:2], ends[2:])]
    return {
        "center": None if crs is None else centre,
        "size_m": np.round(size_m, 2).tolist(),
        "height_m": np.round([heights.min(), heights.max()], 3).tolist() if heights.size else None,
        "probes": [{**place, "height_m": round(z, 3)} for place, z in zip(positions(crs, *probes[:2]), probes[2])],
    }


def some(count: int) -> NDArray[np.int64]:
    return np.random.default_rng(1).permutation(count)[:5]


def measure_lidar(path: Path) -> Facts:
    las = laspy.read(path)
    crs = None if path.name in LOCAL else CRS.get(path.name) or las.header.parse_crs().to_2d()
    kept = ~np.isin(las.classification, [7, 18]) & ~np.asarray(las.withheld, bool)
    x, y, z = np.asarray(las.x), np.asarray(las.y), np.asarray(las.z) * HEIGHT_UNIT_M.get(path.name, 1)
    ground = np.flatnonzero(kept & np.isin(las.classification, [2, 8, 11]))
    probes = ground[some(ground.size)]
    box = (x[kept].min(), y[kept].min(), x[kept].max(), y[kept].max())
    counts = {"total": len(x), "dropped": int((~kept).sum())}
    return {**describe(crs, box, z[ground], (x[probes], y[probes], z[probes])), "points": counts}


def measure_grid(crs: Any, lattice: Any, heights: Floats) -> Facts:
    rows, cols = np.nonzero(~np.isnan(heights))
    row, col = (axis[some(rows.size)] for axis in (rows, cols))
    box = rasterio.transform.array_bounds(*heights.shape, lattice)
    facts = describe(crs, box, heights[rows, cols], (*(lattice * (col + 0.5, row + 0.5)), heights[row, col]))
    return {**facts, "known_share": round(rows.size / heights.size, 6)}


def measure_dem(path: Path) -> Facts:
    with rasterio.open(path) as dem:
        return measure_grid(dem.crs, dem.transform, dem.read(1, masked=True).astype(float).filled(np.nan))


def measure_tiles(folder: Path) -> Facts:
    tiles = {(int(path.parent.name), int(path.stem)): path for path in folder.glob("*/*")}
    xs, ys = (sorted({key[axis] for key in tiles}) for axis in (0, 1))
    steps = np.block([[np.asarray(Image.open(tiles[x, y]).convert("RGB")) @ [65536, 256, 1] for x in xs] for y in ys])
    heights = steps / 10 - 10000 if folder.parent.name == "terrain-rgb" else steps / 256 - 32768
    edge = np.pi * 6378137
    side = 2 * edge / 2 ** int(folder.name)
    pixel = side * len(xs) / heights.shape[1]
    return measure_grid(3857, rasterio.transform.from_origin(xs[0] * side - edge, edge - ys[0] * side, pixel, pixel), heights)


def angle(text: str) -> float:
    size = sum(float(part) / 60**index for index, part in enumerate(re.findall(r"[\d.]+", text)))
    return -size if text[0] in "SW-" else size


def mission_places(items: list[tuple[float, Any, Any]]) -> list[tuple[float, float]]:
    return [(lat, lon) for command, lat, lon in items if command in (16, 17, 18, 19, 21, 22) and lat]


def read_places(path: Path) -> list[tuple[float, float]]:
    if path.suffix == ".gpx":
        root = ElementTree.parse(path)
        points = root.findall(".//{*}wpt") or root.findall(".//{*}rtept")
        return [(float(point.attrib["lat"]), float(point.attrib["lon"])) for point in points]
    if path.suffix == ".kml":
        tuples = [str(node.text).split(",") for node in ElementTree.parse(path).findall(".//{*}Point/{*}coordinates")]
        return [(float(lat), float(lon)) for lon, lat, *_ in tuples]
    lines = path.read_text("latin-1").splitlines()
    if path.suffix == ".plan":
        mission = json.loads("".join(lines))["mission"]
        items = [part for item in mission["items"] for part in item.get("TransectStyleComplexItem", {}).get("Items", [item])]
        home = (16, *mission["plannedHomePosition"][:2])
        return mission_places([home] + [(item["command"], *item["params"][4:6]) for item in items])
    if path.suffix == ".waypoints":
        return mission_places([(row[3], row[8], row[9]) for row in np.loadtxt(lines[1:]).tolist()])
    if path.suffix == ".txt":
        return [(float(lat), float(lon)) for lat, lon, _ in map(str.split, lines)]
    rows = list(csv.DictReader(lines))
    if "Latitude" in rows[0]:
        return [(angle(row["Latitude"]), angle(row["Longitude"])) for row in rows]
    zones = [pyproj.Proj(proj="utm", ellps="WGS84", zone=row["UTM-Zone"], south=row["UTM-Ch"] < "N") for row in rows]
    return [zone(float(row["UTM-East"]), float(row["UTM-North"]), inverse=True)[::-1] for zone, row in zip(zones, rows)]


def measure_waypoints(path: Path) -> Facts:
    places = np.array(read_places(path))
    # Each place is weighted by its number, so that the mean depends on every one and on their order.
    mean = np.average(places, axis=0, weights=np.arange(len(places)) + 1)
    return {"count": len(places), "weighted_mean": mean.round(9).tolist()}


if __name__ == "__main__":
    samples = Path(sys.argv[1])
    readers = {
        "terrain": {"lidar/*.la?": measure_lidar, "dem/*.[tah]??": measure_dem, "tiles/terra*/*": measure_tiles},
        "waypoints": {"waypoints/[a-z]*": measure_waypoints},
    }
    measured = {
        kind: {
            path.relative_to(samples).as_posix(): measure(path)
            for pattern, measure in patterns.items()
            for path in sorted(samples.glob(pattern))
        }
        for kind, patterns in readers.items()
    }
    Path(__file__).with_name("samples.json").write_text(json.dumps(measured) + "\n")
