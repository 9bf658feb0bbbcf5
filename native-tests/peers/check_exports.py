"""Reads each of Cairn's exports with someone else's reader, and compares it with the route.

Needs numpy, gpxpy, PyYAML, pyproj, rasterio, Pillow, and the native program in `build/native`.
"""

import csv
import json
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import gpxpy
import numpy as np
import pyproj
import rasterio
import yaml
from PIL import Image

TESTS = Path(__file__).resolve().parents[1]
NAME = '=1+1 <b>&"'
WAYPOINTS = {"targets": [{"lat": 38.40635, "lon": -110.79195}, {"lat": 38.40643, "lon": -110.79188, "label": NAME}]}
PLANE_SLOPE_DEG = np.degrees(np.arctan(np.hypot(0.3, 0.2)))


def check(terrain: str, out: Path) -> None:
    outputs = [f"-o{out}/route.{extension}" for extension in ("csv", "gpx", "kml", "yaml", "pgm", "tif")]
    command = [TESTS.parent / "build/native/cairn", "plan", TESTS / "fixtures/same-ground" / terrain, "--json"]
    printed = subprocess.check_output([*command, "--waypoints", "-", *outputs], input=json.dumps(WAYPOINTS).encode())
    points = np.array([[point["lat"], point["lon"]] for point in json.loads(printed)["points"]])

    rows = list(csv.DictReader((out / "route.csv").open()))
    gpx = gpxpy.parse((out / "route.gpx").read_text()).routes[0].points
    kml = ElementTree.parse(out / "route.kml")
    nav2 = yaml.safe_load((out / "route.yaml").read_text())["waypoints"]
    for line in (
        [[float(row["lat"]), float(row["lon"])] for row in rows],
        [[point.latitude, point.longitude] for point in gpx],
        [[float(n) for n in pair.split(",")[::-1]] for pair in kml.findtext(".//{*}LineString/{*}coordinates").split()],
        [[point["latitude"], point["longitude"]] for point in nav2],
    ):
        np.testing.assert_allclose(line, points, rtol=0, atol=1e-9)
    names = [rows[-1]["label"], gpx[-1].name, kml.findall(".//{*}name")[-1].text, nav2[-1]["name"]]
    assert names == ["'" + NAME, NAME, NAME, NAME], names
    bearing_deg = pyproj.Geod(ellps="WGS84").inv(*points[0][::-1], *points[1][::-1])[0]
    np.testing.assert_allclose(nav2[0]["yaw"], np.radians(90 - bearing_deg), atol=1e-3)

    ros = yaml.safe_load((out / "route.map.yaml").read_text())
    occupancy = 1 - np.asarray(Image.open(out / ros["image"])) / 255
    assert (occupancy <= ros["free_thresh"]).mean() > 0.8
    assert ((occupancy > ros["free_thresh"]) & (occupancy < ros["occupied_thresh"])).any()

    with rasterio.open(out / "route.tif") as raster:
        to_raster = pyproj.Transformer.from_crs("EPSG:4326", raster.crs, always_xy=True)
        slope_deg, cost = next(raster.sample([to_raster.transform(*points[0][::-1])]))
        assert raster.descriptions == ("slope_deg", "cost_per_m") and np.isnan(raster.nodata)
    np.testing.assert_allclose([slope_deg, cost], [PLANE_SLOPE_DEG, 1 + 5 * PLANE_SLOPE_DEG / 36], rtol=0.01)


if __name__ == "__main__":
    for name in ("plain.tif", "degrees.tif", "turned.tif", "us-feet.tif", "user-defined-stereographic.tif"):
        with tempfile.TemporaryDirectory() as folder:
            check(name, Path(folder))
        print(f"{name}: every reader agrees")
