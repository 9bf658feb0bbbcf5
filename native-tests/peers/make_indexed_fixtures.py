"""Writes `fixtures/indexed`: one synthetic survey as plain LAZ, COPC, EPT and cloud-optimised GeoTIFF.

Usage: make_indexed_fixtures.py FOLDER, with `entwine`, `pdal`, `gdal_translate` and `zstd` on the path.
"""

import gzip
import io
import json
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import laspy
import lazrs
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Key = tuple[int, ...]

WEST, SOUTH, SIDE_M = 518_000, 4_253_000, 60
POINT_COUNT = 7200
CRS = "EPSG:6341"
US_FOOT_M = 1200 / 3937


def run(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, capture_output=True, text=True).stdout


def ground_m(east: Floats, north: Floats) -> Floats:
    """A gentle slope, with a ledge of 0.6 m that runs north at 40 m."""
    return 1370 + 0.1 * east + np.sin(north / 9) + 0.6 * (east > 40)


def write_survey(path: Path, crs: str, metres_per_height_unit: float, work: Path) -> None:
    """Most points are ground. The rest are brush that pulses passed through, and a few that are withheld."""
    random = np.random.default_rng(1)
    east, north = random.uniform(0, SIDE_M, (2, POINT_COUNT))
    is_brush = (np.hypot(east - 20, north - 20) < 5) & (random.random(POINT_COUNT) < 0.4)
    is_withheld = random.random(POINT_COUNT) < 0.005
    header = laspy.LasHeader(version="1.4", point_format=6)
    header.scales, header.offsets = np.full(3, 0.01), np.array([WEST, SOUTH, 0])
    points = laspy.LasData(header)
    points.x, points.y = WEST + east, SOUTH + north
    points.z = (ground_m(east, north) + 0.8 * is_brush + 3 * is_withheld) / metres_per_height_unit
    points.classification = np.where(is_brush, 3, 2).astype(np.uint8)
    points.return_number = np.ones(POINT_COUNT, np.uint8)
    points.number_of_returns = (1 + is_brush).astype(np.uint8)
    points.withheld = is_withheld
    points.write(work / "bare.las")
    run("pdal", "translate", work / "bare.las", path, "--writers.las.forward=all", f"--writers.las.a_srs={crs}")


def write_ept(survey: Path, folder: Path, work: Path, **settings: Any) -> None:
    """Small nodes make the tree deep, and `hierarchyStep` gives it pages."""
    config = {"input": survey.name, "output": str(folder), "span": 16, "minNodeSize": 64, "maxNodeSize": 256}
    (work / "config.json").write_text(json.dumps(config | {"hierarchyStep": 2, "threads": 1} | settings))
    subprocess.run(["entwine", "build", "-c", work / "config.json"], cwd=survey.parent, check=True, capture_output=True)
    (folder / "ept-build.json").unlink()


def compress_ept(binary: Path, folder: Path) -> None:
    """Not every build of Entwine writes Zstandard data or a gzip hierarchy."""
    shutil.copytree(binary, folder)
    for file in list((folder / "ept-data").iterdir()):
        run("zstd", "--rm", "--no-content-size", "--no-check", file, "-o", file.with_suffix(".zst"))
    for file in list((folder / "ept-hierarchy").iterdir()):
        file.with_suffix(".json.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))
        file.unlink()
    description = json.loads((folder / "ept.json").read_text())
    (folder / "ept.json").write_text(json.dumps(description | {"dataType": "zstandard", "hierarchyType": "gzip"}))


def short_schema() -> list[dict[str, Any]]:
    axes = zip("XYZ", (WEST, SOUTH, 0))
    flags = ("ReturnNumber", "NumberOfReturns", "Withheld", "Classification")
    return [{"name": name, "type": "signed", "size": 4, "scale": 0.01, "offset": offset} for name, offset in axes] + [
        {"name": name, "type": "unsigned", "size": 1} for name in flags
    ]


def record(owner: bytes, number: int, content: bytes, length_format: str = "H") -> bytes:
    return struct.pack(f"<H16sH{length_format}32s", 0, owner, number, len(content), b"") + content


def write_paged_copc(survey: Path, ept: Path, path: Path) -> None:
    """PDAL keeps so few points in one node, so this lays Entwine's tree out as COPC, which PDAL then checks.

    Each node of level 1 is empty, having given its points to the root, and starts a page. The WKT comes last.
    """
    source = laspy.read(survey)
    nodes: dict[Key, bytes] = {}
    for file in sorted((ept / "ept-data").iterdir()):
        key = tuple(int(part) for part in file.stem.split("-"))
        points = laspy.convert(laspy.read(file), point_format_id=6)
        points.remove_extra_dims(list(points.point_format.extra_dimension_names))
        points.change_scaling(source.header.scales, source.header.offsets)
        nodes.setdefault(key, b"")
        nodes[(0, 0, 0, 0) if key[0] == 1 else key] += points.points.array.tobytes()

    compression = lazrs.LazVlr.new_for_compression(6, 0, True)
    laz_record = record(b"laszip encoded", 22204, compression.record_data())
    points_offset = 589 + len(laz_record)
    stream = io.BytesIO()
    stream.write(bytes(points_offset))
    compressor = lazrs.LasZipCompressor(stream, compression)
    compressor.compress_chunks([points for points in nodes.values() if points])
    compressor.done()
    stream.seek(points_offset)
    chunks = iter(lazrs.read_chunk_table(stream, compression))
    body = stream.getvalue()

    entries: dict[Key, bytes] = {}
    offset = points_offset + 8
    for key, points in nodes.items():
        count, size = next(chunks) if points else (0, 0)
        entries[key] = struct.pack("<4iQ2i", *key, offset if points else 0, size, count)
        offset += size
    pages, root = b"", entries.pop((0, 0, 0, 0))
    for top in (key for key in entries if key[0] == 1):
        page = b"".join(entry for key, entry in entries.items() if tuple(i >> key[0] - 1 for i in key[1:]) == top[1:])
        root += struct.pack("<4iQ2i", *top, len(body) + 60 + len(pages), len(page), -1)
        pages += page

    cube = np.reshape(json.loads((ept / "ept.json").read_text())["bounds"], (2, 3))
    side = cube[1, 0] - cube[0, 0]
    info = struct.pack("<5d2Q104x", *cube.mean(axis=0), side / 2, side / 16, len(body) + 60 + len(pages), len(root))
    header = bytearray(survey.read_bytes()[:375])
    struct.pack_into("<2I", header, 96, points_offset, 2)
    struct.pack_into("<QI", header, 235, len(body), 2)
    wkt = source.header.vlrs.get("WktCoordinateSystemVlr")[0].record_data_bytes()
    tail = record(b"copc", 1000, pages + root, "Q") + record(b"LASF_Projection", 2112, wkt, "Q")
    path.write_bytes(header + record(b"copc", 1, info) + laz_record + body[points_offset:] + tail)

    box = f"--readers.copc.bounds=([{WEST},{WEST + 25}],[{SOUTH},{SOUTH + 25}])"
    counted = json.loads(run("pdal", "info", "--stats", box, path))["stats"]["statistic"][0]["count"]
    assert counted == np.sum((source.x <= WEST + 25) & (source.y <= SOUTH + 25))


def write_cogs(folder: Path, work: Path) -> None:
    """Both have 0.5 m cells and a corner of no data, which one leaves out as sparse tiles and the other masks."""
    centres = np.arange(0.25, SIDE_M, 0.5)
    east, north = np.meshgrid(centres, centres[::-1])
    heights = np.where((east < 18) & (north > 42), -9999, ground_m(east, north))
    header = f"ncols {len(centres)}\nnrows {len(centres)}\nxllcorner {WEST}\nyllcorner {SOUTH}\ncellsize 0.5"
    np.savetxt(work / "dem.asc", heights, "%.2f", header=header + "\nNODATA_value -9999", comments="")
    common = f"-a_srs {CRS} -of COG -co BLOCKSIZE=16 -co COMPRESS=DEFLATE -co PREDICTOR=YES".split()
    run("gdal_translate", *common, "-co", "SPARSE_OK=YES", work / "dem.asc", folder / "dem.cog.tif")
    masked = "-co BIGTIFF=YES -co OVERVIEW_COUNT=1 -mask mask,1 -a_nodata none -scale 0 1 0 1".split()
    np.savetxt(work / "hidden.asc", np.maximum(heights, 1), "%.2f", header=header + "\nNODATA_value 1", comments="")
    run("gdal_translate", *common, *masked, work / "hidden.asc", folder / "masked.cog.tif")


def main(folder: Path, work: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    survey = folder / "survey.laz"
    write_survey(survey, CRS + "+5703", 1, work)
    run("pdal", "translate", survey, folder / "survey.copc.laz", "--writers.copc.forward=all")
    write_ept(survey, folder / "ept-laszip", work, laz_14=True)
    write_paged_copc(survey, folder / "ept-laszip", folder / "paged.copc.laz")
    write_ept(survey, folder / "ept-binary", work, dataType="binary", schema=short_schema(), trackOriginId=False)
    for name in ("ept-laszip", "ept-binary"):
        shutil.rmtree(folder / name / "ept-sources")
    compress_ept(folder / "ept-binary", folder / "ept-zstandard")

    # As USGS serves them: in Web Mercator, with the unit of heights only in the record of the source.
    mercator = {"reprojection": {"out": "EPSG:3857"}, "minNodeSize": 512, "maxNodeSize": 1024, "hierarchyStep": 1}
    write_ept(survey, folder / "ept-mercator", work, **mercator)
    write_survey(work / "feet.laz", CRS + "+6360", US_FOOT_M, work)
    write_ept(work / "feet.laz", folder / "ept-mercator-feet", work, **mercator)
    write_cogs(folder, work)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).resolve(), Path(temporary))
