"""Writes the small files in `fixtures` with GDAL, laspy and others, so that Cairn's readers meet other people's writers.

Every file in `fixtures/same-ground` shows one plane, stored another way. The rasters have one cell of no data.
Needs numpy, laspy with lazrs, pyproj, rasterio, Pillow, plyfile and the C library liblzf.
"""

import ctypes
import struct
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import laspy
import numpy as np
import pyproj
import rasterio
import rasterio.shutil
from laspy.vlrs.known import WktCoordinateSystemVlr
from laspy.vlrs.vlrlist import VLRList
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin
from plyfile import PlyData, PlyElement
from rasterio.transform import Affine

Floats = NDArray[np.float64]

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
SAME_GROUND = FIXTURES / "same-ground"
TRUE_METRES = pyproj.CRS("+proj=aeqd +lat_0=38.4064 +lon_0=-110.7919 +datum=WGS84")
HOLE_M = (6.0, 5.0)
US_FOOT_M = 1200 / 3937
SIDE = 24


def plane_m(east_m: Floats, north_m: Floats) -> Floats:
    return 1300 + 0.3 * east_m + 0.2 * north_m


def transform(source: Any, target: Any) -> Callable[..., Any]:
    return pyproj.Transformer.from_crs(source, target, always_xy=True).transform


def grid(crs: Any, cell: float, turn_deg: float = 0, south_up: bool = False) -> tuple[Affine, Floats]:
    """A lattice around the centre and its heights, with NaN in the hole."""
    centre = Affine.translation(*transform(TRUE_METRES, crs)(0, 0)) * Affine.rotation(turn_deg)
    lattice = centre * Affine.scale(cell, cell if south_up else -cell) * Affine.translation(-SIDE / 2, -SIDE / 2)
    cols, rows = np.meshgrid(np.arange(SIDE) + 0.5, np.arange(SIDE) + 0.5)
    heights = plane_m(*transform(crs, TRUE_METRES)(*(lattice * (cols, rows))))
    col, row = ~lattice * transform(TRUE_METRES, crs)(*HOLE_M)
    heights[int(row), int(col)] = np.nan
    return lattice, heights


def write_tiff(
    name: str,
    crs: Any = "EPSG:26912",
    cell: float = 1,
    *,
    dtype: str = "float32",
    filler: float = -9999,
    unit_m: float = 1,
    finish: Callable[[Any, Floats], None] = lambda raster, heights: None,
    turn_deg: float = 0,
    south_up: bool = False,
    folder: Path = SAME_GROUND,
    **options: Any,
) -> None:
    lattice, heights = grid(crs, cell, turn_deg, south_up)
    stored = np.where(np.isnan(heights), filler, heights / unit_m)
    options = {"driver": "GTiff", "nodata": filler, "count": 1, "compress": "deflate", **options}
    size = {"width": SIDE, "height": SIDE}
    with rasterio.open(folder / name, "w", crs=crs, transform=lattice, dtype=dtype, **size, **options) as raster:
        raster.write((stored if "float" in dtype else stored.round()).astype(dtype), 1)
        finish(raster, heights)


def write_tiffs() -> None:
    def setting(key: str, value: Any) -> Callable[[Any, Floats], None]:
        return lambda raster, _: setattr(raster, key, (value,))

    tiles = {"tiled": True, "blockxsize": 16, "blockysize": 16}
    write_tiff("plain.tif", compress="none")
    write_tiff("lzw-strips-big-endian.tif", compress="lzw", blockysize=5, endianness="big")
    write_tiff("zstd-tiles-predictor.tif", compress="zstd", predictor=3, **tiles)
    write_tiff("packbits-float64-bigtiff.tif", dtype="float64", compress="packbits", bigtiff="yes")
    write_tiff("int32-millimetres.tif", dtype="int32", unit_m=0.001, filler=0, predictor=2, finish=setting("scales", 0.001))
    write_tiff("uint16-scaled.tif", dtype="uint16", unit_m=0.025, filler=65535, finish=setting("scales", 0.025))
    write_tiff("nodata-nan.tif", filler=np.nan)
    write_tiff("nodata-lowest-float.tif", filler=float(np.finfo("float32").min))
    write_tiff("nodata-inexact.tif", filler=-0.1)
    write_tiff("nodata-undeclared.tif", nodata=None)
    write_tiff("nodata-mask.tif", filler=0, nodata=None, finish=lambda raster, z: raster.write_mask(~np.isnan(z)))
    write_tiff("two-bands.tif", count=2, interleave="pixel")
    write_tiff("two-planes.tif", count=2, interleave="band", **tiles)
    write_tiff("pixel-is-point.tif", finish=lambda raster, _: raster.update_tags(AREA_OR_POINT="Point"))
    write_tiff("south-up.tif", south_up=True)
    write_tiff("turned.tif", turn_deg=25)
    write_tiff("degrees.tif", "EPSG:4326", 1e-5)
    write_tiff("web-mercator.tif", "EPSG:3857", 1.25)
    write_tiff("user-defined.tif", "+proj=tmerc +lat_0=38 +lon_0=-111 +k=0.9999 +x_0=1000 +datum=WGS84")
    write_tiff("us-feet.tif", "EPSG:3567", 3, unit_m=US_FOOT_M)
    write_tiff("us-feet-heights-metres.tif", "EPSG:3567", 3, finish=setting("units", "metre"))
    write_tiff("heights-us-feet.tif", "EPSG:26912+6360", unit_m=US_FOOT_M)
    write_tiff("esri.asc", driver="AAIGrid", compress=None, decimal_precision=3)
    write_tiff("user-defined-stereographic.tif", "+proj=sterea +lat_0=36 +lon_0=-108 +k=0.9999 +datum=WGS84")
    write_tiff("user-defined-datum-shift.tif", "+proj=tmerc +lon_0=-111 +ellps=intl +towgs84=-87,-98,-121")
    with rasterio.Env(GDAL_PAM_ENABLED="YES", GDAL_TIFF_INTERNAL_MASK="NO"):
        write_tiff("aux-xml.tif", filler=0, unit_m=0.5, profile="BASELINE", finish=setting("scales", 0.5))
        write_tiff("msk.tif", filler=0, nodata=None, finish=lambda raster, z: raster.write_mask(~np.isnan(z)))
    write_tiff("oblique-mercator.tif", "+proj=omerc +lat_0=38 +lonc=-110 +alpha=30 +datum=WGS84", folder=FIXTURES)


def write_gdal_conventions() -> None:
    """Files whose meaning rests on what GDAL does with them. Each is read back, to be sure that it does."""
    # With a vertical CRS, GDAL puts the scale and offset in the pixel scale and the tie point.
    lattice, heights = grid("EPSG:26912", 1)
    with rasterio.open("", "w", "MEM", SIDE, SIDE, 1, "EPSG:26912+5703", lattice, "float32") as raster:
        raster.write(((heights - 1300) / 25).astype("float32"), 1)
        raster.scales, raster.offsets = (25,), (1300,)
        rasterio.shutil.copy(raster, SAME_GROUND / "z-scale.tif", driver="GTiff", compress="deflate")
    assert struct.pack("<3d", 1, 1, 25) in (SAME_GROUND / "z-scale.tif").read_bytes()
    write_tiff("band-unit-over-crs.tif", "EPSG:26912+6360", finish=lambda raster, _: setattr(raster, "units", ("metre",)))
    write_tiff("equirectangular.tif", "+proj=eqc +lat_ts=30 +lat_0=10 +lon_0=-110 +R=6378137")
    write_tiff("lerc.tif", compress="lerc", filler=np.nan)
    write_tiff("lerc-deflate-lossy.tif", compress="lerc_deflate", max_z_error=0.001)
    write_tiff("lerc-zstd-tiles.tif", compress="lerc_zstd", tiled=True, blockxsize=16, blockysize=16)
    write_tiff("lerc-coarse.tif", compress="lerc", max_z_error=0.2, folder=FIXTURES)
    write_tiff("deflate-tiles.tif", tiled=True, blockxsize=16, blockysize=16)
    write_tiff("lzma.tif", compress="lzma", folder=FIXTURES)

    plain = (SAME_GROUND / "plain.tif").read_bytes()
    scale, negative_scale = struct.pack("<3d", 1, 1, 0), struct.pack("<3d", 1, -1, 0)
    (SAME_GROUND / "negative-row-height.tif").write_bytes(plain.replace(scale, negative_scale))
    nad83, nad27 = (struct.pack("<4H", 3072, 0, 1, code) for code in (26912, 26712))
    wkt = pyproj.CRS(26912).to_wkt("WKT1_ESRI")
    reference = f"<GeodataXform><SpatialReference><WKT>{wkt}</WKT></SpatialReference></GeodataXform>"
    for name, notes in [
        ("aux-xml-over-keys.tif", f"<SRS>{wkt}</SRS>"),
        ("esri-aux-xml-over-keys.tif", f'<Metadata domain="xml:ESRI" format="xml">{reference}</Metadata>'),
    ]:
        (SAME_GROUND / name).write_bytes(plain.replace(nad83, nad27))
        (SAME_GROUND / f"{name}.aux.xml").write_text(f"<PAMDataset>{notes}</PAMDataset>\n")
    for name in ["negative-row-height.tif", "aux-xml-over-keys.tif", "esri-aux-xml-over-keys.tif", "band-unit-over-crs.tif"]:
        with rasterio.open(SAME_GROUND / name) as raster:
            assert raster.transform.e == -1 and "NAD83" in raster.crs.to_wkt() and raster.units[0] in (None, "metre"), name

    with rasterio.Env(GDAL_PAM_ENABLED="NO"):
        rasterio.shutil.copy(SAME_GROUND / "plain.tif", SAME_GROUND / "grid.xyz", driver="XYZ", decimal_precision=3)
    (SAME_GROUND / "grid.prj").write_text(wkt)
    with zipfile.ZipFile(SAME_GROUND / "download.zip", "w") as archive:
        for name in ["esri.asc", "esri.prj"]:
            archive.writestr(zipfile.ZipInfo(f"dem/{name}"), (SAME_GROUND / name).read_bytes(), zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo("licence.txt"), "Free to use.")


def write_other_worlds() -> None:
    """Ramps that rise 0.75 m for each true metre east, as PROJ measures it, from 100 m at their western cells."""
    (FIXTURES / "other-worlds").mkdir(exist_ok=True)
    mars, moon = "+R=3396190", "+R=1737400"
    for name, projection, lon_lat, dtype, scale, offset, unit_m, zero_m in [
        ("mars", f"+proj=eqc {mars}", (77.45, 18.44), "float32", 1, 0, 1, 0),
        ("mars-standard-parallel", f"+proj=eqc +lat_ts=15 +lon_0=180 {mars}", (226, 48), "float32", 1, 0, 1, 0),
        ("mars-ellipsoid", "+proj=merc +a=3396190 +b=3376200", (137.4, -40), "float32", 1, 0, 1, 0),
        ("mars-sinusoidal", f"+proj=sinu {mars}", (77.45, 18.44), "float32", 1, 0, 1, 0),
        ("moon-radii", f"+proj=stere +lat_0=-90 {moon}", (30, -70), "int16", 0.005, 1_737_400, 1, 1_737_400),
        ("moon-kilometres", f"+proj=stere +lat_0=-90 {moon}", (30, -70), "float32", 1, 1737.4, 1000, 1_737_400),
    ]:
        project = pyproj.Proj(projection)
        x, y = (round(value) for value in project(*lon_lat))
        cell_m = pyproj.CRS(projection).get_geod().inv(*project(x, y, inverse=True), *project(x + SIDE, y, inverse=True))[2] / SIDE
        heights_m = np.tile(100 + 0.75 * cell_m * np.arange(SIDE), (SIDE, 1))
        stored = ((heights_m + zero_m) / unit_m - offset) / scale
        layout = {"width": SIDE, "height": SIDE, "count": 1, "dtype": dtype, "compress": "deflate"}
        lattice = Affine(1, 0, x, 0, -1, y + SIDE / 2)
        with rasterio.open(FIXTURES / f"other-worlds/{name}.tif", "w", crs=projection, transform=lattice, **layout) as raster:
            raster.write((stored if "float" in dtype else stored.round()).astype(dtype), 1)
            raster.scales, raster.offsets = (scale,), (offset,)


def write_point_files() -> None:
    """The plane in a local frame, with its coordinates among other fields, and one point of NaN."""
    folder = FIXTURES / "point-files"
    folder.mkdir(exist_ok=True)
    random = np.random.default_rng(2)
    points = np.zeros(196, [("intensity", "u2"), ("x", "f4"), ("y", "f8"), ("ring", "i1"), ("z", "f4")])
    east_m, north_m = (axis.ravel() + random.integers(0, 64, 196) / 64 for axis in np.mgrid[-7:7, -7:7])
    points["x"], points["y"], points["z"] = east_m, north_m, plane_m(east_m, north_m)
    points["z"][5] = np.nan
    np.savetxt(folder / "scattered.xyz", np.column_stack([points[axis] for axis in "xyz"]), "%.12g")

    camera = PlyElement.describe(np.zeros(1, [("focal", "f4"), ("width", "i4")]), "camera")
    faces = PlyElement.describe(np.array([([0, 1, 2],)], [("vertex_indices", "i4", (3,))]), "face")
    vertices = PlyElement.describe(points, "vertex")
    PlyData([camera, vertices, faces], text=True).write(folder / "ascii.ply")
    PlyData([vertices], byte_order="<").write(folder / "little-endian.ply")
    PlyData([camera, vertices, faces], byte_order=">").write(folder / "big-endian.ply")

    columns = b"".join(points[name].tobytes() for name in points.dtype.names)
    packed = ctypes.create_string_buffer(2 * len(columns))
    length = ctypes.CDLL("liblzf.so.1").lzf_compress(columns, len(columns), packed, len(packed))
    header = (
        "# .PCD v0.7\nVERSION 0.7\nFIELDS intensity x y ring z\nSIZE 2 4 8 1 4\nTYPE U F F I F\nCOUNT 1 1 1 1 1\n"
        "WIDTH 14\nHEIGHT 14\nVIEWPOINT 5 0 0 1 0 0 0\nPOINTS 196\n"
    )
    for encoding, body in [
        ("ascii", "".join(" ".join(f"{value:.12g}" for value in point) + "\n" for point in points.tolist()).encode()),
        ("binary", points.tobytes()),
        ("binary_compressed", struct.pack("<2I", length, len(columns)) + packed.raw[:length]),
    ]:
        (folder / f"{encoding}.pcd").write_bytes(f"{header}DATA {encoding}\n".encode() + body)


def write_las(
    name: str, version: str, point_format: int, crs: str = "EPSG:26912", *, z_unit_m: float = 1, record: str = "usual"
) -> None:
    system = pyproj.CRS(crs)
    horizontal = system.sub_crs_list[0] if system.is_compound else system
    random = np.random.default_rng(1)
    east_m, north_m = (axis.ravel() + random.uniform(0, 1.5, 196) for axis in np.mgrid[-10:10:1.5, -10:10:1.5])
    x, y = transform(TRUE_METRES, horizontal)(east_m, north_m)

    header = laspy.LasHeader(version=version, point_format=point_format)
    resolution = 1e-8 if horizontal.is_geographic else 0.001
    header.scales, header.offsets = [resolution, resolution, 0.001], [round(x[0]), round(y[0]), 0]
    if record == "usual":
        header.add_crs(system)
    if name.startswith("extra-bytes"):
        header.add_extra_dim(laspy.ExtraBytesParams("echo_width", "f4"))
    if name.startswith("no-data"):
        header.add_extra_dims([laspy.ExtraBytesParams(f"field_{number}", "i4") for number in range(8)])
    las = laspy.LasData(header)
    las.x, las.y, las.z = x, y, plane_m(east_m, north_m) / z_unit_m
    las.classification[:] = 2
    # One point each of low noise, high noise and withheld ground, all far off the plane.
    las.z[:3] = np.array([0, 9000, 2000])
    las.classification[:2] = [7, 18]
    las.withheld[2] = 1
    if name.startswith("no-data"):
        # The step from 0 to -1 is coded as a long run of 0xFF, which looks like erased memory.
        for field in header.point_format.extra_dimension_names:
            las[field][150] = -1
    if record == "evlr":
        las.header.global_encoding.wkt = True
        las.evlrs = VLRList([WktCoordinateSystemVlr(system.to_wkt("WKT1_GDAL"))])
    las.write(SAME_GROUND / name)


def write_point_clouds() -> None:
    for point_format, version in enumerate(["1.1", "1.1", "1.2", "1.2", "1.3", "1.3"] + ["1.4"] * 5):
        write_las(f"format-{point_format}.laz", version, point_format)
    write_las("no-data-fields.laz", "1.2", 3)
    write_las("uncompressed-0.las", "1.2", 0)
    write_las("extra-bytes.las", "1.4", 6)
    write_las("extra-bytes.laz", "1.4", 7)
    write_las("wkt-in-evlr.laz", "1.4", 6, record="evlr")
    write_las("degrees.laz", "1.2", 0, "EPSG:4326")
    write_las("web-mercator.laz", "1.2", 0, "EPSG:3857")
    write_las("us-feet.laz", "1.2", 0, "EPSG:3567", z_unit_m=US_FOOT_M)
    write_las("heights-us-feet.laz", "1.4", 6, "EPSG:26912+6360", z_unit_m=US_FOOT_M)
    write_las("heights-international-feet.laz", "1.4", 6, "EPSG:26912+8228", z_unit_m=0.3048)
    write_las("us-feet-heights-metres.laz", "1.4", 6, "EPSG:3567+5703")


def write_tiles() -> None:
    """Four 32-pixel tiles of the same plane, meeting near its centre, in each encoding and format."""
    zoom, side_px = 20, 32
    edge = transform(4326, 3857)(180, 0)[0]
    side = 2 * edge / 2**zoom
    x, y = transform(TRUE_METRES, 3857)(0, 0)
    corner_x, corner_y = round((x + edge) / side), round((edge - y) / side)
    gamma = PngImagePlugin.PngInfo()
    gamma.add(b"gAMA", (100_000).to_bytes(4, "big"))
    for tile_x in (corner_x - 1, corner_x):
        for tile_y in (corner_y - 1, corner_y):
            cols, rows = np.meshgrid(*[(np.arange(side_px) + 0.5) / side_px] * 2)
            heights = plane_m(*transform(3857, TRUE_METRES)((tile_x + cols) * side - edge, edge - (tile_y + rows) * side))
            for folder, steps, extension, options in [
                ("terrarium", (heights + 32768) * 256, "png", {"pnginfo": gamma}),
                ("terrain-rgb", (heights + 10000) * 10, "png", {}),
                ("terrarium-webp", (heights + 32768) * 256, "webp", {"lossless": True}),
            ]:
                whole = steps.round().astype(int)
                path = FIXTURES / "tiles" / folder / f"{zoom}/{tile_x}/{tile_y}.{extension}"
                path.parent.mkdir(parents=True, exist_ok=True)
                Image.fromarray(np.dstack([whole >> 16, whole >> 8, whole]).astype("uint8")).save(path, **options)


def write_kmz() -> None:
    placemark = "<Placemark><name>Post</name><Point><coordinates>-110.79,38.41,0</coordinates></Point></Placemark>"
    with zipfile.ZipFile(FIXTURES / "post.kmz", "w") as archive:
        archive.writestr(zipfile.ZipInfo("files/icon.png"), b"")
        archive.writestr(zipfile.ZipInfo("doc.kml"), f"<kml>{placemark}</kml>", zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    SAME_GROUND.mkdir(parents=True, exist_ok=True)
    with rasterio.Env(GDAL_PAM_ENABLED="NO", GDAL_TIFF_INTERNAL_MASK="YES"):
        write_tiffs()
    write_gdal_conventions()
    write_other_worlds()
    write_point_files()
    write_point_clouds()
    write_tiles()
    write_kmz()
