#!/usr/bin/python3
"""Times loading a folder of tiles beside gdalbuildvrt and gdal_translate, which must be on the path:

    tests/bench/mosaic.py build/release/talus [FOLDER_OF_REAL_TILES]

It writes about 150 MB to a temporary folder, and fails if Talus is the slower or does not grow linearly.
"""
import itertools
import pathlib
import struct
import subprocess
import sys
import tempfile
import time
import zlib

import numpy as np

RUNS = 3
SIDE = 256  # cells of a GeoTIFF tile
BLOCKS = {10: 5, 100: 10, 1000: 40}  # tiles: how many of them in a row

Command = list[str | pathlib.Path]


def best_ms(*commands: Command) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        for command in commands:
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(1000 * (time.perf_counter() - start))
    return min(times)


def ground(column: int, row: int, cells: int) -> np.ndarray:
    y, x = np.mgrid[row * cells:(row + 1) * cells + 1, column * cells:(column + 1) * cells + 1]
    return np.rint(1500 + 600 * np.sin(x / 210) * np.cos(y / 170) + 80 * np.sin((x + y) / 26))


def write_geotiff(path: pathlib.Path, column: int, row: int) -> None:
    """One deflated strip of signed 16-bit samples, with cells of 10 m in UTM zone 12."""
    short, long, double = 3, 4, 12
    scale = struct.pack("<3d", 10, 10, 0)
    tie_point = struct.pack("<6d", 0, 0, 0, 400000 + 10 * SIDE * column, 4100000 - 10 * SIDE * row, 0)
    geo_keys = struct.pack("<12H", 1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32612)
    strip = zlib.compress(ground(column, row, SIDE).astype("<i2").tobytes(), 1)
    at = list(itertools.accumulate([8, *map(len, (scale, tie_point, geo_keys, strip))]))
    tags = [(256, long, 1, SIDE + 1), (257, long, 1, SIDE + 1), (258, short, 1, 16), (259, short, 1, 8),
            (262, short, 1, 1), (273, long, 1, at[3]), (278, long, 1, SIDE + 1), (279, long, 1, len(strip)),
            (339, short, 1, 2), (33550, double, 3, at[0]), (33922, double, 6, at[1]), (34735, short, 12, at[2])]
    directory = struct.pack("<H", len(tags)) + b"".join(struct.pack("<HHII", *tag) for tag in tags) + bytes(4)
    path.write_bytes(b"II*\0" + struct.pack("<I", at[4]) + scale + tie_point + geo_keys + strip + directory)


def compare(talus: str, label: str, tiles: list[pathlib.Path], scratch: pathlib.Path) -> tuple[float, bool]:
    """GDAL's result stays in memory, as Talus's does."""
    vrt = scratch / "all.vrt"
    ours = best_ms([talus, "--headless", *tiles])
    theirs = best_ms(["gdalbuildvrt", "-q", vrt, *tiles],
                     ["gdal_translate", "-q", "-ot", "Float32", vrt, "/vsimem/all.tif"])
    print(f"{label:24} {ours:7.0f} ms; GDAL's two {theirs:7.0f} ms: {theirs / ours:.2f} times as fast", flush=True)
    return ours, ours <= theirs


def main(talus: str, real: str | None = None) -> bool:
    with tempfile.TemporaryDirectory() as name:
        scratch = pathlib.Path(name)
        results = {}
        if real:
            results["real"] = compare(talus, "real tiles", sorted(pathlib.Path(real).iterdir()), scratch)
        srtm = [scratch / f"N{45 - k // 4}E{10 + k % 4:03}.hgt" for k in range(16)]
        for k, path in enumerate(srtm):
            ground(k % 4, k // 4, 1200).astype(">i2").tofile(path)
        results["srtm"] = compare(talus, "16 SRTM tiles", srtm, scratch)
        for row, column in itertools.product(range(25), range(40)):
            write_geotiff(scratch / f"{row}_{column}.tif", column, row)
        for count, across in BLOCKS.items():
            tiles = [scratch / f"{k // across}_{k % across}.tif" for k in range(count)]
            results[str(count)] = compare(talus, f"{count} GeoTIFF tiles", tiles, scratch)
    growth = results["1000"][0] / results["100"][0]
    print(f"Ten times the tiles take {growth:.1f} times as long")
    return growth <= 12 and all(faster for _, faster in results.values())


if __name__ == "__main__":
    sys.exit(__doc__ if len(sys.argv) not in (2, 3) else not main(*sys.argv[1:]))
