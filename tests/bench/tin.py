#!/usr/bin/python3
"""Measures the TIN mesher: its triangles beside ROAM's, its time, and how both grow with the terrain.

  tin.py BUILD_FOLDER HEIGHTS [--error 20] [--plot FILE.png]

HEIGHTS is a square raster of whole numbers that GDAL reads. --plot needs matplotlib.
"""
import argparse
import json
import pathlib
import re
import sys
import tempfile
import time

from mesher import check, output

ERROR_FACTORS = 0.1, 0.25, 0.5, 1, 2.5, 5, 10


def export(args: argparse.Namespace, source: pathlib.Path, stl: pathlib.Path, words: str) -> int:
    """Runs the whole command, and returns the number of triangles."""
    said = output(args.build / "talus", source, "--headless", "-c", f'export "{stl}" {words}')
    return int(re.search(r"(\d+) triangles", said)[1])


def check_error(args: argparse.Namespace, stl: pathlib.Path) -> None:
    export(args, args.heights, stl, f"method=tin error={args.error}")
    result = check.check_mesh(check.read_heights(args.heights), check.read_triangles(stl))
    print(json.dumps(result))
    if not result["sound"] or result["max_error"] > args.error:
        sys.exit("the mesh is wrong")


def time_command(args: argparse.Namespace, stl: pathlib.Path) -> None:
    png = stl.with_suffix(".png")
    output("gdal_translate", "-q", "-of", "PNG", "-ot", "UInt16", args.heights, png)
    times = []
    for _ in range(7):
        stl.unlink(missing_ok=True)
        start = time.perf_counter()
        export(args, png, stl, f"method=tin error={args.error}")
        times.append(1000 * (time.perf_counter() - start))
    decoding = float(output(args.build / "bench/bench_decode", png))
    print(f"PNG to STL: {min(times):.0f} ms, {min(times) / decoding:.2f} times stb_image's {decoding:.0f} ms")


def time_library(args: argparse.Namespace) -> None:
    def run(name: str, error: float, triangles: int, threads: int, *side: int) -> dict[str, float]:
        result = json.loads(output(args.build / "bench/bench_tin", args.heights, error, triangles, threads, *side))
        print(f"{name:22} {json.dumps(result)}")
        return result

    small = run("all threads", args.error, 0, 0)
    run("one thread", args.error, 0, 1)
    run("that many as a budget", 0, int(small["triangles"]), 0)
    large = run("ten times the samples", args.error, 0, 0, round((10 * small["samples"]) ** 0.5))
    print(f"for each sample, {large['ms'] / large['samples'] * small['samples'] / small['ms']:.2f} times the time "
          f"and {large['peak_bytes_a_sample'] / small['peak_bytes_a_sample']:.2f} times the memory")


def plot(errors: list[float], counts: dict[str, list[int]], path: pathlib.Path) -> None:
    import matplotlib.pyplot as pyplot

    figure, panel = pyplot.subplots(figsize=(7, 4), layout="constrained")
    for method, triangles in counts.items():
        panel.loglog(errors, triangles, "o-", label=f"method={method}")
    for error, roam, tin in zip(errors, counts["roam"], counts["tin"]):
        panel.annotate(f"{tin / roam:.0%}", (error, tin), (-4, -14), textcoords="offset points", ha="center", color="C1")
    panel.set(xlabel="Error, m", ylabel="Triangles")
    panel.margins(y=0.1)
    panel.set_xticks(errors, [f"{error:g}" for error in errors])
    panel.yaxis.set_major_formatter("{x:,.0f}")
    panel.grid(alpha=0.3)
    panel.legend()
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=pathlib.Path)
    parser.add_argument("heights", type=pathlib.Path)
    parser.add_argument("--error", type=float, default=20)
    parser.add_argument("--plot", type=pathlib.Path)
    args = parser.parse_args()
    errors = [factor * args.error for factor in ERROR_FACTORS]
    with tempfile.TemporaryDirectory() as folder:
        stl = pathlib.Path(folder) / "mesh.stl"
        time_command(args, stl)
        time_library(args)
        check_error(args, stl)
        counts = {method: [export(args, args.heights, stl, f"method={method} error={error}") for error in errors]
                  for method in ("roam", "tin")}
    for error, roam, tin in zip(errors, counts["roam"], counts["tin"]):
        print(f"error {error:5g}: roam {roam:9}, tin {tin:9}")
    if args.plot:
        plot(errors, counts, args.plot)


if __name__ == "__main__":
    main()
