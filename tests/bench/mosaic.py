#!/usr/bin/env python3
"""Times loading a folder of tiles beside gdalbuildvrt and gdal_translate, which must be on the path:

    tests/bench/mosaic.py build/release/talus [FOLDER_OF_REAL_TILES]

It writes about 400 MB to a temporary folder, and fails if Talus is the slower or does not grow linearly.
"""
import concurrent.futures
import pathlib
import subprocess
import sys
import tempfile
import time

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


def write_geotiff(folder: pathlib.Path, column: int, row: int) -> None:
    raw = folder / f"{row}_{column}.bil"
    ground(column, row, SIDE).astype("<i2").tofile(raw)
    raw.with_suffix(".hdr").write_text(
        f"ncols {SIDE + 1}\nnrows {SIDE + 1}\nnbits 16\npixeltype signedint\nbyteorder I\nxdim 10\nydim 10\n"
        f"ulxmap {400000 + 10 * SIDE * column}\nulymap {4100000 - 10 * SIDE * row}\n")
    subprocess.run(["gdal_translate", "-q", "-a_srs", "EPSG:32612", "-co", "COMPRESS=DEFLATE", raw,
                    raw.with_suffix(".tif")], check=True)
    raw.unlink()
    raw.with_suffix(".hdr").unlink()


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
        across = BLOCKS[1000]
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda k: write_geotiff(scratch, k % across, k // across), range(1000)))
        for count, across in BLOCKS.items():
            tiles = [scratch / f"{k // across}_{k % across}.tif" for k in range(count)]
            results[str(count)] = compare(talus, f"{count} GeoTIFF tiles", tiles, scratch)
    growth = results["1000"][0] / results["100"][0]
    print(f"Ten times the tiles take {growth:.1f} times as long")
    return growth <= 12 and all(faster for _, faster in results.values())


if __name__ == "__main__":
    sys.exit(__doc__ if len(sys.argv) not in (2, 3) else not main(*sys.argv[1:]))
