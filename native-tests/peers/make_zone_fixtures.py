"""Writes the files in `fixtures/zones` with GDAL, so that Cairn's readers of shapefiles and GeoPackages meet its writers.

Needs `ogr2ogr` on the path.
"""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from typing import Any

ZONES = Path(__file__).resolve().parents[1] / "fixtures" / "zones"
Feature = tuple[dict[str, Any], str, Any]


def square(half_deg: float, lon_deg: float = -110.7919) -> list[list[float]]:
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    return [[lon_deg + east * half_deg, 38.4064 + north * half_deg] for east, north in corners]


PIT: list[Feature] = [({"Name": "Cañon"}, "Polygon", [square(1e-5)])]
# A pond in an island in a lake, and a second lake.
LAKES = [[square(4e-3), square(3e-3)], [square(2e-3), square(1e-3)], [square(1e-3, -110.7)]]
ISLANDS: list[Feature] = [({"name": "Lakes", "keep_in": True}, "MultiPolygon", LAKES)]
POSTS: list[Feature] = [
    ({"name": "Base", "radius_m": 2.5}, "Point", [-110.79195, 38.40635, 1300]),
    ({"name": "Post", "radius_m": None}, "Point", [-110.79188, 38.40643, 1301]),
]


def write(name: str, features: list[Feature], *options: str) -> None:
    collection = {
        "type": "FeatureCollection",
        "features": [
            {"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}
            for properties, kind, coordinates in features
        ],
    }
    command = ["ogr2ogr", *options, str(ZONES / name), "/vsistdin/"]
    subprocess.run(command, input=json.dumps(collection).encode(), check=True)


def shrink(name: str) -> None:
    with closing(sqlite3.connect(ZONES / name)) as database:
        database.executescript("PRAGMA page_size = 512; VACUUM")


if __name__ == "__main__":
    shutil.rmtree(ZONES, ignore_errors=True)
    ZONES.mkdir()
    write("pit.shp", PIT, "-t_srs", "EPSG:32612", "-lco", "ENCODING=UTF-8")
    write("islands.shp", ISLANDS)
    write("posts.shp", POSTS)
    write("latin1.shp.zip", PIT, "-nln", "pit", "-lco", "ENCODING=ISO-8859-1")
    write("site.gpkg", PIT, "-nln", "pit", "-t_srs", "EPSG:3857", "-dim", "XYM")
    write("site.gpkg", ISLANDS, "-nln", "islands", "-update", "-lco", "SPATIAL_INDEX=NO")
    write("site.gpkg", POSTS, "-nln", "posts", "-update", "-dim", "XYZM", "-lco", "SPATIAL_INDEX=NO")
    shrink("site.gpkg")
