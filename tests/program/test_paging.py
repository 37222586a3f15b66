"""Paged terrain, against the same terrain in memory."""
import os
import pathlib
import shutil
import unittest

import numpy as np
from harness import Case, WindowCase, check, differing, rolling_ground, wait_until
from test_exports import read_vertices

WIDTH, ROWS = 1201, 301  # too wide for the overview to have every sample
LOAD = f"load wide.raw {WIDTH}x{ROWS} cell=20,25 nodata=0"
PAGED = LOAD + " paged=on"


class PagedCase(Case):
    def setUp(self):
        super().setUp()
        self.ground = rolling_ground(WIDTH, ROWS) + np.random.default_rng(1).integers(0, 9, (ROWS, WIDTH))
        self.ground[100:140, 590:601] = 0
        self.ground.astype("<u2").tofile("wide.raw")

    def talus(self, *arguments, **named):
        return super().talus(*arguments, **{"XDG_CACHE_HOME": os.path.abspath("cache")} | named)

    def both(self, commands):
        """The replies on resident terrain and on paged, without those to `load`."""
        said = [self.replies(f"{load}; fov; {commands}") for load in (LOAD, PAGED)]
        return [lines[lines.index("60") + 1:] for lines in said]


def numbers(lines):
    return [float(word) for line in lines for word in line.replace(",", " ").replace("}", " ").split() if word[-1].isdigit()]


class Loading(PagedCase):
    def test_what_does_not_fit_is_paged(self):
        self.assertEqual([self.stats(f"memory 16; {LOAD}")[key] for key in ("paged", "pending")], [False, 0])
        np.tile(self.ground, (6, 1)).astype("<u2").tofile("large.raw")
        stats = self.stats(f"memory 16; load large.raw {WIDTH}x{6 * ROWS} cell=3")
        self.assertEqual([stats[key] for key in ("paged", "pending", "width", "cell_x")], [True, 0, WIDTH, 3])
        self.assertTrue(0 < stats["resident_mb"] <= 16, stats)

    def test_the_index_is_built_once_and_need_not_be_stored(self):
        self.assertIn("built its index", "".join(self.replies(PAGED)))
        self.assertNotIn("index", "".join(self.replies(PAGED)))
        done = self.talus("--headless", "-c", PAGED + "; height 2000 0", XDG_CACHE_HOME=os.path.abspath("wide.raw"))
        self.assertRegex(done.stderr, "index cannot be stored.*wide.raw")
        self.assertEqual(float(done.stdout.split()[-1]), self.ground[150, 700])

    def test_a_strip_longer_than_any_resident_terrain_loads_and_exports(self):
        heights = np.tile(np.arange(70000, dtype="<f4"), (4, 1))
        for name, samples, size in ("wide", heights, "9x2"), ("tall", heights.T, "2x9"):
            samples.tofile("strip.r32")
            self.replies(f"load strip.r32 {samples.shape[1]}x{samples.shape[0]} cell=2; export few.r32 size={size}")
            few = np.fromfile("few.r32", "<f4").reshape(2, 9) if name == "wide" else np.fromfile("few.r32", "<f4").reshape(9, 2).T
            np.testing.assert_allclose(few[:, 1:-1], [np.linspace(0, 69999, 9)[1:-1]] * 2, rtol=1e-3)

    def test_a_map_that_is_reduced_a_part_at_a_time_is_the_same(self):
        np.tile(self.ground, (4, 1)).astype("<u2").tofile("large.raw")
        for paged in "on", "off":
            self.replies(f"memory 16; load large.raw {WIDTH}x{4 * ROWS} cell=3 paged={paged}; export {paged}.r32 size=3")
        self.assertEqual(pathlib.Path("on.r32").read_bytes(), pathlib.Path("off.r32").read_bytes())

    def test_cells_that_were_not_given_have_no_units_and_so_no_curvature(self):
        auto, flat, curved = self.screenshots(f"load wide.raw {WIDTH}x{ROWS} paged=on", "curvature off", "curvature on")
        self.assertEqual(differing(auto, flat, 0).sum(), 0)
        self.assertGreater(differing(auto, curved, 0).sum(), 0)

    def test_edits_and_matches_are_refused(self):
        for command in "crater 0 0 50 5", "dig", "host 0":
            self.assertIn("paged", self.refusal(f"{PAGED}; {command}"))


class Queries(PagedCase):
    def test_they_use_every_sample(self):
        resident, paged = self.both(
            "exaggerate 2; height 4321 -987; probe -5555 1234; ray -9000 100 6000 1 0.1 -0.4; measure 900 -3000 11000 3000;"
            "camera 7001 801 9000 0 0; walk on; camera; walk off; voids sea; sea 20; height -100 800; voids hole; ray -100 800 9000 0 0 -1")
        self.assertEqual(paged[-2:], ["40", "miss"])
        np.testing.assert_allclose(numbers(paged), numbers(resident), 1e-7, 1e-6)

    def test_cameras_go_by_the_true_ground(self):
        resident, paged = self.both("camera 0 0 0 30 0; goto 3010 -1010; camera; path orbit 4; play; camera")
        np.testing.assert_allclose(numbers(paged), numbers(resident), 1e-6, 1e-3)

    def test_a_saved_view_is_paged_again(self):
        self.replies(f"memory 50; {PAGED}; save view.talus")
        stats = self.stats("exec view.talus")
        self.assertEqual([stats["paged"], stats["settings"]["memory"]], [True, 50])


class Voxels(PagedCase):
    def test_they_agree_with_the_triangles_flat_or_curved(self):
        wide = LOAD.replace("20,25", "400,500")  # so that the far end drops by kilometres
        for load in wide, wide + " paged=on":
            steps = (f"curvature {state}; view {view}; depth {view}_{state}.pfm" for state in ("off", "on") for view in ("roam", "voxel"))
            self.replies(f"{load}; voids hole; variance 0; maxcount 90000; camera -20000 9000 6000 90 -8; " + "; ".join(steps))
            ground = {}
            for state in "off", "on":
                roam, voxel = (check.read_pfm(f"{view}_{state}.pfm") for view in ("roam", "voxel"))
                ground[state] = np.isfinite(voxel).sum()
                self.assertGreater(np.isclose(voxel, roam, 0.02)[np.isfinite(roam) | np.isfinite(voxel)].mean(), 0.97, (load, state))
            self.assertLess(ground["on"], 0.98 * ground["off"], load)


class Exports(PagedCase):
    def files(self, load, commands):
        folder = pathlib.Path("paged" if load == PAGED else "resident")
        folder.mkdir(exist_ok=True)
        self.replies(f"{load}; {commands.format(folder)}")
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    def test_maps_and_meshes_that_fit_are_the_same(self):
        commands = ("voids sea; memory 16; export {0}/a.r32 tiles=3x2; export {0}/b.r16 size=40x9; export {0}/c.png map=normal tiles=2x1;"
                    "export {0}/d.stl error=9; export {0}/e.ply method=tin triangles=900")
        resident, paged = (self.files(load, commands) for load in (LOAD, PAGED))
        self.assertEqual(len(resident), 11)
        self.assertEqual([name for name in resident if resident[name] != paged[name]], [])

    def test_streamed_tiles_meet_and_keep_the_error(self):
        said = self.replies(f"{PAGED}; voids fill; export t.stl tiles=3x2 error=7; export whole.r32")
        ground = np.fromfile("whole.r32", "<f4").reshape(ROWS, WIDTH)
        result = check.check_mesh(ground, np.concatenate([check.read_triangles(path) for path in pathlib.Path().glob("t_*.stl")]))
        self.assertTrue(result["sound"] and result["max_error"] <= 7, result)
        self.assertIn(f"{result['triangles']} triangles", said[-3])

    def test_streamed_tiles_share_vertices_and_normals_beside_a_hole(self):
        self.replies(f"{PAGED}; voids hole; exaggerate 1.3; export t.ply tiles=2x1 error=30")
        west, east = ({tuple(vertex) for vertex in read_vertices(f"t_0_{k}.ply") if vertex[0] == 0} for k in (0, 1))
        self.assertTrue(len(west) > 4 and west == east, west ^ east)
        self.ground[100:140, 600] = 500  # so that the hole ends on the tiles' edge
        self.ground.astype("<u2").tofile("wide.raw")
        self.replies(f"{PAGED}; voids hole; export t.ply tiles=2x1 error=30")
        west, east = ({tuple(vertex) for vertex in read_vertices(f"t_0_{k}.ply") if vertex[0] == 0} for k in (0, 1))
        self.assertEqual([vertex for vertex in west ^ east if not 250 < vertex[1] < 1275], [])

    def test_a_streamed_print_has_its_width(self):
        self.replies(f"{PAGED}; export t.stl tiles=2x2 width=120")
        corners = np.concatenate([check.read_triangles(path) for path in pathlib.Path().glob("t_*.stl")]).reshape(-1, 3)
        np.testing.assert_allclose([*corners.min(0), *corners.max(0)[:2]], [0, 0, 0, 120, 37.5], atol=1e-4)

    def test_what_is_too_large_is_reduced_or_refused(self):
        np.tile(self.ground, (6, 1)).astype("<u2").tofile("large.raw")
        load = f"memory 16; load large.raw {WIDTH}x{6 * ROWS}"
        self.assertIn("one column and row in 2", self.talus("--headless", "-c", load + "; export a.stl error=50").stderr)
        self.assertIn("tiles=2x3 would do", self.refusal(load + "; export a.stl tiles=1x1 error=50"))
        self.assertIn("paged", self.refusal(load + "; export a.stl view"))


@unittest.skipUnless(shutil.which("gdal_translate"), "needs GDAL's tools")
class Preview(WindowCase):
    def test_overviews_show_until_the_load_is_cancelled(self):
        """Indexing this takes one thread about a minute, and is cancelled at its start."""
        rolling_ground(512, 512).astype("<f4").tofile("tile.bin")
        pathlib.Path("tile.hdr").write_text("ENVI\nsamples=512\nlines=512\nbands=1\ndata type=4\nbyte order=0\n")
        self.x(*"gdal_translate -of COG -co BLOCKSIZE=128 -a_srs EPSG:32612 -a_ullr 0 9000 9000 0 tile.bin tile.tif".split())
        self.x(*"gdal_translate -of VRT -r cubic -outsize 30000 30000 tile.tif large.vrt".split())
        self.display["XDG_CACHE_HOME"] = os.path.abspath("cache")
        self.open("load ground.raw 97x65 cell=20,25; camera 0 0 9000 0 90; threads 1")
        sky = self.snap()
        self.keys("grave")
        self.enter("load large.vrt paged=on")
        self.keys("grave")
        wait_until(lambda: differing(self.snap(), sky, 40).mean() > 0.3, "the preview")
        self.keys("Escape")
        self.game.expect("cancelled")
        state = self.state()
        self.assertEqual([state["width"], state["camera"], os.listdir("cache/talus")], [97, [0, 0, 9000, 0, 90], []])
