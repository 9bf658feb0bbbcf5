"""Reads each of Cairn's exports with someone else's reader, and compares it with the route.

Needs numpy, gpxpy, PyYAML, pyproj, rasterio, shapely, Pillow, and the native program in `build/native`.
`npm run test:full` runs it. conda-forge has no pymavlink, so a mission is read as plain JSON and a plain table.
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
import shapely
import yaml
from PIL import Image

TESTS = Path(__file__).resolve().parents[1]
PROGRAM = TESTS.parent / "build/native/cairn"
NAME = '=1+1 <b>&"'
WAYPOINTS = {"targets": [{"lat": 38.40635, "lon": -110.79195}, {"lat": 38.40643, "lon": -110.79188, "label": NAME}]}
PLANE_SLOPE_DEG = np.degrees(np.arctan(np.hypot(0.3, 0.2)))


def plan(terrain: Path, waypoints: str, out: Path, *options: str) -> np.ndarray:
    """Writes every format, and gives the route's latitudes and longitudes."""
    extensions = ("csv", "gpx", "kml", "plan", "waypoints", "param", "yaml", "pgm", "tif")
    command = [PROGRAM, "plan", terrain, "--json", "--waypoints", "-", *(f"-o{out}/route.{each}" for each in extensions)]
    printed = subprocess.check_output([*command, *options], input=waypoints.encode(), stderr=subprocess.DEVNULL)
    return np.array([[point["lat"], point["lon"]] for point in json.loads(printed)["points"]])


def nav2_goals(out: Path) -> list[dict]:
    return yaml.safe_load((out / "route.yaml").read_text())["waypoints"]


def check_lines(points: np.ndarray, out: Path) -> None:
    rows = list(csv.DictReader((out / "route.csv").open()))
    gpx = gpxpy.parse((out / "route.gpx").read_text()).routes[0].points
    kml = ElementTree.parse(out / "route.kml")
    nav2 = nav2_goals(out)
    items = json.loads((out / "route.plan").read_text())["mission"]["items"]
    wpl = np.loadtxt(out / "route.waypoints", skiprows=2)
    for line in (
        [[float(row["lat"]), float(row["lon"])] for row in rows],
        [[point.latitude, point.longitude] for point in gpx],
        [[float(n) for n in pair.split(",")[::-1]] for pair in kml.findtext(".//{*}LineString/{*}coordinates").split()],
        [[point["latitude"], point["longitude"]] for point in nav2],
        [item["params"][4:6] for item in items if item["command"] == 16],
        wpl[wpl[:, 3] == 16, 8:10],
    ):
        np.testing.assert_allclose(line, points, rtol=0, atol=1e-9)
    np.testing.assert_allclose(wpl[:, 3:11], [[item["command"], *item["params"]] for item in items], rtol=0, atol=1e-9)
    names = [rows[-1]["label"], gpx[-1].name, kml.findall(".//{*}name")[-1].text, nav2[-1]["name"]]
    assert names == ["'" + NAME, NAME, NAME, NAME], names
    bearing_deg = pyproj.Geod(ellps="WGS84").inv(*points[0][::-1], *points[1][::-1])[0]
    np.testing.assert_allclose(np.exp(1j * nav2[0]["yaw"]), np.exp(1j * np.radians(90 - bearing_deg)), atol=1e-3)


def check_plane_rasters(points: np.ndarray, out: Path) -> None:
    ros = yaml.safe_load((out / "route.map.yaml").read_text())
    occupancy = 1 - np.asarray(Image.open(out / ros["image"])) / 255
    assert (occupancy <= ros["free_thresh"]).mean() > 0.8
    assert ((occupancy > ros["free_thresh"]) & (occupancy < ros["occupied_thresh"])).any()

    with rasterio.open(out / "route.tif") as raster:
        to_raster = pyproj.Transformer.from_crs("EPSG:4326", raster.crs, always_xy=True)
        slope_deg, cost = next(raster.sample([to_raster.transform(*points[0][::-1])]))
        assert raster.descriptions == ("slope_deg", "cost_per_m") and np.isnan(raster.nodata)
    np.testing.assert_allclose([slope_deg, cost], [PLANE_SLOPE_DEG, 1 + 5 * PLANE_SLOPE_DEG / 36], rtol=0.01)


def in_metres(places, origin) -> np.ndarray:
    """East and north on the plane that touches the ellipsoid at `origin`."""
    pipeline = f"+proj=pipeline +step +proj=cart +step +proj=topocentric +lat_0={origin[0]} +lon_0={origin[1]}"
    lat, lon = np.reshape(places, (-1, 2)).T
    return np.column_stack(pyproj.Transformer.from_pipeline(pipeline).transform(lon, lat, 0 * lat)[:2])


def along(line: np.ndarray, step: float) -> np.ndarray:
    return shapely.get_coordinates(shapely.segmentize(shapely.LineString(line), step))


def check_nav2(out: Path) -> None:
    """The legs are short, and neither raster blocks them."""
    text = (out / "route.map.yaml").read_text()
    ros = yaml.safe_load(text)
    *origin, yaw = yaml.safe_load(text.split("datum:")[1].splitlines()[0])
    places = np.array([[goal["latitude"], goal["longitude"]] for goal in nav2_goals(out)])
    goals = in_metres(places, origin) @ [[np.cos(yaw), -np.sin(yaw)], [np.sin(yaw), np.cos(yaw)]]
    assert np.linalg.norm(np.diff(goals, axis=0), axis=1).max() <= 20
    cols, rows = ((along(goals, 0.05) - ros["origin"][:2]) // ros["resolution"]).astype(int).T
    assert (np.asarray(Image.open(out / ros["image"]))[::-1][rows, cols] == 254).all()

    with rasterio.open(out / "route.tif") as raster:
        to_raster = pyproj.Transformer.from_crs("EPSG:4326", raster.crs, always_xy=True)
        rows, cols = rasterio.transform.rowcol(raster.transform, *to_raster.transform(*along(places, 1e-6).T[::-1]))
        assert np.isfinite(raster.read(2)[rows, cols]).all()


def check_fence(points: np.ndarray, zones: list, out: Path) -> None:
    """It fits, it covers every zone, and the route keeps its FENCE_MARGIN."""
    polygons = json.loads((out / "route.plan").read_text())["geoFence"]["polygons"]
    assert 4 + sum(2 + 8 * len(entry["polygon"]) for entry in polygons) <= 672
    shapes = [shapely.Polygon(in_metres(np.round(entry["polygon"], 7), points[0])) for entry in polygons]
    assert all(shape.is_valid and not shape.exterior.is_ccw for shape in shapes)
    forbidden = shapely.union_all(shapes)
    for zone in zones:
        assert forbidden.buffer(0.02).covers(shapely.transform(zone, lambda pairs: in_metres(pairs[:, ::-1], points[0])))
    parameters = dict(csv.reader(line for line in (out / "route.param").open() if not line.startswith("#")))
    assert forbidden.distance(shapely.LineString(in_metres(points, points[0]))) > float(parameters["FENCE_MARGIN"])


def check_example(out: Path) -> None:
    """A mission on the built-in site, round a ragged zone and a line that lie across its first leg."""
    survey, waypoints = json.loads(subprocess.check_output([PROGRAM, "example", "-o", out, "--json"]))["files"]
    angles = np.linspace(0, 2 * np.pi, 300, endpoint=False)
    radii = 1e-4 * (1 + 0.2 * np.sin(9 * angles))
    zones = [
        shapely.Polygon(np.column_stack([-110.8018 + radii * np.cos(angles), 38.3904 + radii * np.sin(angles)])),
        shapely.LineString([(-110.8016, 38.3898), (-110.8014, 38.3899), (-110.8013, 38.3898)]),
    ]
    (out / "zones.geojson").write_text(shapely.to_geojson(shapely.GeometryCollection(zones)))
    points = plan(survey, Path(waypoints).read_text(), out, "--avoid", out / "zones.geojson")
    check_nav2(out)
    check_fence(points, zones, out)


if __name__ == "__main__":
    for name in ("plain.tif", "degrees.tif", "turned.tif", "us-feet.tif", "user-defined-stereographic.tif"):
        with tempfile.TemporaryDirectory() as folder:
            route = plan(TESTS / "fixtures/same-ground" / name, json.dumps(WAYPOINTS), Path(folder))
            check_lines(route, Path(folder))
            check_plane_rasters(route, Path(folder))
            check_nav2(Path(folder))
        print(f"{name}: every reader agrees")
    with tempfile.TemporaryDirectory() as folder:
        check_example(Path(folder))
    print("The example: every reader agrees")
