"""make_survey.py DEM OUTPUT.laz SIDE_M

Writes the benchmark's survey: 8 points a square metre in LAS 1.4 format 6, sampled from a 1 m terrain model that is
mirrored outward to fill the square. Its slopes are real, and its layout repeats.
"""

import sys

import laspy
import numpy as np
import pyproj
import rasterio
from scipy.ndimage import map_coordinates

POINTS_PER_M2 = 8
STRIP_M = 50


def write_survey(dem: str, output: str, side_m: int) -> None:
    with rasterio.open(dem) as source:
        heights, west, north = source.read(1), source.bounds.left, source.bounds.top
    header = laspy.LasHeader(version="1.4", point_format=6)
    header.scales, header.offsets = [0.01] * 3, [round(west), round(north), 0]
    header.add_crs(pyproj.CRS(6341))
    rng = np.random.default_rng(1)
    with laspy.open(output, "w", header=header) as writer:
        for top in range(0, side_m, STRIP_M):
            depth_m = min(STRIP_M, side_m - top)
            count = depth_m * side_m * POINTS_PER_M2
            east, south = rng.uniform(0, side_m, count), rng.uniform(top, top + depth_m, count)
            line = (south * 2).astype(int)
            scan_order = np.lexsort((np.where(line % 2, -east, east), line))
            east, south = east[scan_order], south[scan_order]
            ground = map_coordinates(heights, [south - 0.5, east - 0.5], order=1, mode="mirror")
            points = laspy.ScaleAwarePointRecord.zeros(count, header=header)
            points.x, points.y = west + east, north - south
            points.z = ground + rng.normal(0, 0.02, count)
            points.classification[:] = 2
            points.return_number[:] = points.number_of_returns[:] = 1
            points.intensity = rng.integers(200, 900, count)
            points.gps_time = top + np.arange(count) * 1e-5
            writer.write_points(points)


if __name__ == "__main__":
    write_survey(sys.argv[1], sys.argv[2], int(sys.argv[3]))
