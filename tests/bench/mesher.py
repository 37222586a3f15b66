#!/usr/bin/python3
"""Measures the mesher beside its peer and baselines, and prints each ratio.

  mesher.py BUILD_FOLDER HEIGHTS --cell DX,DY [--error 20] [--martini PYTHON] [--plot FILE.png]

HEIGHTS is a raster of 2^k + 1 samples a side that GDAL reads. PYTHON is an interpreter that has
pymartini. --plot needs matplotlib.
"""
import argparse
import json
import math
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

HERE = pathlib.Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "tools"))
import check  # noqa: E402

BUDGETS = 2000, 8000, 32000, 128000


def output(*command):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def compare(name, ours, theirs):
    print(f"{name:46} {ours:9.3f} against {theirs:9.3f}: {theirs / ours:6.2f} times")


def time_library(args, png, scratch):
    ours = json.loads(output(args.build / "bench/bench_roam", png, *args.cell, args.error))
    print(json.dumps(ours))
    if args.martini:
        check.read_heights(args.heights).tofile(scratch / "heights.f32")
        peer = json.loads(output(args.martini, HERE / "martini_peer.py", scratch / "heights.f32", args.error))
        print(f"triangles: {ours['triangles']}; pymartini {peer['triangles']}")
        compare("preparing, ms, against pymartini", ours["prepare_ms"], peer["prepare_ms"])
        compare("meshing, ms, against pymartini", ours["mesh_ms"], peer["mesh_ms"])
    compare("its arrays, ms, against meshing", ours["arrays_ms"], ours["mesh_ms"])
    compare("lap, ms, against the plain bintree", ours["lap"]["median_ms"], ours["plain_lap"]["median_ms"])
    compare("priority queue, ms, with no drawing", ours["priority_lap"]["median_ms"], ours["fifo_lap"]["median_ms"])
    for rays in "picking_rays", "long_rays":
        compare(f"{rays}, ns, against stepping", ours[rays]["ns"], ours[rays]["stepping_ns"])
    compare("a 64x64 edit, ms, against preparing", ours["edit_errors_ms"] + ours["edit_surface_ms"],
            ours["prepare_ms"] + ours["surface_ms"])


def time_queues(args, png):
    """In the program, where drawing empties the caches between frames."""
    laps = output(args.build / "talus", "--headless", "-c", f"load {png} cell={args.cell[0]},{args.cell[1]}; variance off; "
                  "distance off; pixelerror 0.5; maxcount off; queue fifo; bench; queue priority; bench").splitlines()
    fifo, priority = (json.loads(line) for line in laps if line.startswith("{"))
    print(json.dumps({"fifo": fifo, "priority": priority}))
    compare("priority queue, ms, against the FIFO", priority["mesh_ms"], fifo["mesh_ms"])
    compare("its 99th percentile, against the FIFO's median", priority["mesh_p99_ms"], fifo["mesh_ms"])


def time_export(args, png, scratch):
    times = []
    for _ in range(7):
        stl = scratch / "mesh.stl"
        stl.unlink(missing_ok=True)
        start = time.perf_counter()
        output(args.build / "talus", png, "--headless", "-c", f"export {stl} error={args.error}")
        times.append(1000 * (time.perf_counter() - start))
    compare("PNG to STL, ms, against decoding the PNG", min(times), float(output(args.build / "bench/bench_decode", png)))


def spend_budget(args, png, scratch, queue, budget):
    """The lap's median mesh time, and the share of pixels that are over 2% off from four places on it."""
    heights = check.read_heights(args.heights)
    side = min(args.cell) * (len(heights) - 1)
    cameras = [(0.3 * side * math.cos(math.radians(turn)), 0.3 * side * math.sin(math.radians(turn)),
                float(heights.max()) + 0.01 * side, -turn, -10) for turn in (0, 90, 180, 270)]
    start = f"load {png} cell={args.cell[0]},{args.cell[1]}; distance off; variance 0; maxcount {budget}; queue {queue}; "
    depths = "".join(f"camera {' '.join(map(str, camera))}; depth {scratch}/{i}.pfm; " for i, camera in enumerate(cameras))
    output(args.build / "talus", "--headless", "-c", start + depths)
    off = statistics.mean(1 - check.check_depth(heights, check.read_pfm(f"{scratch}/{i}.pfm"), args.cell, camera)["agreement"]
                          for i, camera in enumerate(cameras))
    # With a full budget only the order of the errors counts, so a small picture gives the same mesh.
    lap = output(args.build / "talus", "--headless", "--size", "64x36", "-c", start + "bench 150")
    return json.loads(lap.splitlines()[-1])["mesh_ms"], 100 * off


def plot(results, path):
    import matplotlib.pyplot as pyplot

    figure, panels = pyplot.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
    for index, (panel, label) in enumerate(zip(panels, ("Mesh time a frame, ms", "Pixels over 2% off in depth, %"))):
        for queue, by_budget in results.items():
            panel.loglog(BUDGETS, [by_budget[budget][index] for budget in BUDGETS], "o-", label=queue)
        panel.set(title=label, xlabel="Triangles")
        panel.set_xticks(BUDGETS, map(str, BUDGETS))
        panel.yaxis.set_major_formatter("{x:g}")
        panel.grid(alpha=0.3)
    panels[0].legend()
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=pathlib.Path)
    parser.add_argument("heights")
    parser.add_argument("--cell", required=True, type=lambda text: [float(word) for word in text.split(",")])
    parser.add_argument("--error", type=float, default=20)
    parser.add_argument("--martini")
    parser.add_argument("--plot")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = pathlib.Path(folder)
        png = scratch / "heights.png"
        output("gdal_translate", "-q", "-of", "PNG", "-ot", "UInt16", args.heights, png)
        time_library(args, png, scratch)
        time_queues(args, png)
        time_export(args, png, scratch)
        results = {queue: {budget: spend_budget(args, png, scratch, queue, budget) for budget in (BUDGETS if args.plot else [8000])}
                   for queue in ("fifo", "priority")}
    compare("% of pixels off at 8000, against the FIFO", results["priority"][8000][1], results["fifo"][8000][1])
    if args.plot:
        print(json.dumps(results))
        plot(results, args.plot)


if __name__ == "__main__":
    main()
