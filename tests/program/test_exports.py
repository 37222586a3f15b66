"""Exported meshes and maps, judged by readers that are not ours."""
import io
import json
import os
import pathlib
import re
import shutil
import subprocess
import unittest

import numpy as np
from harness import LOAD, Case, check, read_image
from PIL import Image


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=True).stdout


def read_glb(path):
    """Rows of position, normal and texture coordinates; the triangles' indices; and the texture."""
    data = pathlib.Path(path).read_bytes()
    end = 20 + int.from_bytes(data[12:16], "little")
    vertices, indices, png = (data[end + 8 + view.get("byteOffset", 0):][:view["byteLength"]]
                              for view in json.loads(data[20:end])["bufferViews"])
    return np.frombuffer(vertices, "<f4").reshape(-1, 8), np.frombuffer(indices, "<u4").reshape(-1, 3), read_image(io.BytesIO(png))


def read_vertices(path):
    """Rows of position and normal."""
    data = pathlib.Path(path).read_bytes()
    if path.endswith(".ply"):
        count = int(re.search(rb"element vertex (\d+)", data)[1])
        return np.frombuffer(data.split(b"end_header\n", 1)[1], "<f4", 6 * count).reshape(-1, 6)
    if path.endswith(".obj"):
        return np.hstack([np.array(re.findall(rb"^%s (\S+) (\S+) (\S+)" % word, data, re.M), float) for word in (b"v", b"vn")])
    return read_glb(path)[0][:, :6]


def bilinear(image, texcoords):
    x, y = (np.clip(texcoords[:, k].astype(float) * side - 0.5, 0, side - 1.000001) for k, side in enumerate(image.shape[1::-1]))
    column, row, across, down = x.astype(int), y.astype(int), x[:, None] % 1, y[:, None] % 1
    north, south = (image[r, column] * (1 - across) + image[r, column + 1] * across for r in (row, row + 1))
    return north * (1 - down) + south * down


class MeshCase(Case):
    def export(self, words, before=""):
        said = self.replies(f"{LOAD}; {before}; export {words}")[-1]
        count, error = re.search(r"(\d+) triangles, error (\S+)", said).groups()
        return int(count), float(error)

    def assert_sound(self, triangles, count, error):
        result = check.check_mesh(self.ground, triangles)
        self.assertTrue(result["sound"], result)
        self.assertEqual(result["triangles"], count)
        self.assertAlmostEqual(result["max_error"], error, 5)

    def assert_nothing_to_repair(self, path, parts=1):
        report = output("admesh", path)
        self.assertRegex(report, rf"Number of parts +: +{parts} ")
        for fault in ("Total disconnected facets", "Degenerate facets", "Edges fixed", "Facets removed", "Facets added",
                      "Facets reversed", "Backwards edges", "Normals fixed"):
            self.assertRegex(report, fault + r" +: +0\s")
        return report


class Meshes(MeshCase):
    def test_the_mesh_is_sound_and_as_reported(self):
        for name in "a.stl", "a.obj":
            count, error = self.export(f"{name} error=3", "maxcount 10; camera 0 0 9999 0 90")
            self.assertTrue(2.5 < error <= 3)
            self.assert_sound(check.read_triangles(name), count, error)
        self.assertEqual(self.export("a.stl", "variance 3"), (count, error))
        self.assertLessEqual(self.export(f"a.stl triangles={count}")[1], error)
        self.assertIn(self.export("a.stl triangles=300")[0], range(297, 301))

    def test_view_is_the_cameras_whole_mesh(self):
        for queue in "fifo", "priority":
            settings = f"queue {queue}; fov 20; variance 1"
            stats = self.stats(f"{LOAD}; {settings}")
            count, error = self.export("a.stl view", settings)
            self.assertTrue(count == stats["triangles"] > stats["drawn"])
            self.assert_sound(check.read_triangles("a.stl"), count, error)

    def test_assimp_reads_the_same_ground_from_each_format(self):
        for name, y_up in ("a.ply", False), ("a.glb", True), ("a.obj", True):
            count, error = self.export(f"{name} error=3")
            output("assimp", "export", name, "b.stl", "-fstlb")
            triangles = check.read_triangles("b.stl")
            self.assert_sound(triangles[..., [0, 2, 1]] * [1, -1, 1] if y_up else triangles, count, error)

    def test_the_walls_and_floor_of_a_glb_have_their_own_normals(self):
        for base in 100, 1e-9:
            self.export(f"a.glb error=3 base={base}")
            vertices, indices, _ = read_glb("a.glb")
            corners = vertices[indices].astype(float)
            faces = np.cross(corners[:, 1, :3] - corners[:, 0, :3], corners[:, 2, :3] - corners[:, 0, :3])
            faces /= np.linalg.norm(faces, axis=1, keepdims=True)
            ground = faces[:, 1] > 0
            self.assertEqual(len(np.unique(faces[~ground].round(6) + 0, axis=0)), 5)
            self.assertLess(np.abs(corners[~ground, :, 3:6] - faces[~ground, None]).max(), 1e-6)
            self.assertGreater(corners[ground, :, 4].min(), 0)

    def test_admesh_finds_nothing_to_repair_in_a_solid(self):
        for base in 100, 0.001:
            self.export(f"a.stl error=2 base={base}", "exaggerate 2")
            self.assertAlmostEqual(check.read_triangles("a.stl")[..., 2].min(), 2 * self.ground.min() - base, 3)
            report = self.assert_nothing_to_repair("a.stl")
            volume = float(re.search(r"Volume +: +(\S+)", report)[1])
            self.assertAlmostEqual(volume / (1920 * 1600 * (2 * np.mean(self.ground - self.ground.min()) + base)), 1, 1)


class PrintsAndTiles(MeshCase):
    TILES = [f"a_{row}_{column}" for row in range(2) for column in range(3)]

    def test_a_print_has_its_size_and_error_in_millimetres_whatever_the_units(self):
        for unit, words, base, bound in (1, "", 3, 0.05), (1e-4, "base=1.5 error=0.2", 1.5, 0.2), (3000, "method=roam error=0.3", 3, 0.3):
            said = self.replies(f"load ground.raw 97x65 cell={20 * unit},{25 * unit} zscale={unit}; exaggerate 2; "
                                f"export a.stl width=120 {words}")[-1]
            triangles = check.read_triangles("a.stl")
            heights = (base + (self.ground - self.ground.min()) * 2 * 120 / 1920).astype(np.float32)
            self.assertEqual(triangles.min((0, 1)).tolist(), [0, 0, 0])
            self.assertEqual(triangles.max((0, 1)).tolist()[:2], [120, 100])
            result = check.check_mesh(heights, triangles[(triangles[..., 2] > 0).all(1)])
            self.assertTrue(result["sound"] and bound / 2 < result["max_error"] <= bound, result)
            self.assertAlmostEqual(float(re.search(r"error (\S+)", said)[1]), result["max_error"], 4)
            self.assertTrue(said.endswith(f"(120 x 100 x {triangles[..., 2].max():.6g} mm)"), said)
            self.assert_nothing_to_repair("a.stl")

    def test_the_pieces_of_a_print_have_one_floor_and_fit_together(self):
        self.replies(f"{LOAD}; export a.stl width=120 tiles=3x2")
        pieces = [check.read_triangles(f"{name}.stl") for name in self.TILES]
        for i, (name, piece) in enumerate(zip(self.TILES, pieces)):
            self.assertEqual(piece.min((0, 1)).tolist(), [40 * (i % 3), 50 - 50 * (i // 3), 0])
            self.assert_nothing_to_repair(f"{name}.stl")
        whole = np.concatenate(pieces)
        result = check.check_mesh(3 + (self.ground - self.ground.min()) / 16, whole[(whole[..., 2] > 0).all(1)])
        self.assertTrue(result["sound"] and result["max_error"] <= 0.05, result)

    def test_a_print_with_holes_is_as_wide_as_asked_and_a_tile_of_hole_has_no_file(self):
        self.ground[:, :9] = self.ground[:33, :33] = self.ground[40:44, 60:70] = self.ground[45, 71] = 0
        self.ground.astype("<u2").tofile("ground.raw")
        said = self.replies(f"{LOAD} nodata=0; voids hole; export a.stl width=120 tiles=3x2")
        self.assertIn("(120 x ", said[-2])
        self.assertEqual(said[-1], "5 tiles: a_0_0.stl to a_1_2.stl, without the 1 that would be all hole")
        self.assertFalse(os.path.exists("a_0_0.stl"))
        for name in self.TILES[1:]:
            self.assert_nothing_to_repair(f"{name}.stl")

    def test_older_files_that_could_pass_for_part_of_an_export_are_named(self):
        def warnings(commands):
            return self.talus("--headless", "-c", f"{LOAD} {commands}").stderr

        self.assertEqual(warnings("; export a.stl tiles=3x2 error=9; export a.stl tiles=3x2 error=9"), "")
        self.assertIn("this set: a_0_2.stl, a_1_2.stl\n", warnings("; export a.stl tiles=2x2 error=9"))
        self.ground[:33, :33] = 0
        self.ground.astype("<u2").tofile("ground.raw")
        self.assertIn("this set: a_0_0.stl\n", warnings("nodata=0; voids hole; export a.stl tiles=3x2 error=9"))
        for name in "a.r16.aux.xml", "a.hdr", "a.pgw":
            pathlib.Path(name).touch()
        self.assertIn("are read: a.r16.aux.xml, a.hdr\n", warnings("nodata=0; export a.r16"))

    def test_open_tiles_share_their_vertices_and_normals(self):
        self.replies(f"{LOAD}; " + "; ".join(f"export a.{ending} tiles=3x2 error=2" for ending in ("stl", "obj", "ply", "glb")))
        whole = np.concatenate([check.read_triangles(f"{name}.stl") for name in self.TILES])
        result = check.check_mesh(self.ground, whole)
        self.assertTrue(result["sound"] and result["max_error"] <= 2, result)
        for ending in "obj", "ply", "glb":
            vertices = np.concatenate([read_vertices(f"{name}.{ending}") for name in self.TILES])
            self.assertEqual(len(np.unique(vertices, axis=0)), len(np.unique(whole.reshape(-1, 3), axis=0)))
            np.testing.assert_allclose(np.linalg.norm(vertices[:, 3:], axis=1), 1, 1e-5)

    def test_a_tiles_texture_is_its_part_of_the_whole_one(self):
        Image.fromarray(np.random.default_rng(1).integers(0, 256, (65, 97, 3), np.uint8)).save("noise.png")
        noise = read_image("noise.png")
        for words, west, north, scale in ("", -960, -800, 1), ("width=120", 0, -100, 16):
            self.replies(f"{LOAD}; texture noise.png; export a.glb tiles=3x2 {words}")
            for name in self.TILES:
                vertices, _, texture = read_glb(f"{name}.glb")
                self.assertLess(texture.size, noise.size / 2)
                pixels = (vertices[:, [0, 2]] - [west, north]) * scale / [20, 25]
                np.testing.assert_allclose(bilinear(texture, vertices[:, 6:]), bilinear(noise, (pixels + 0.5) / [97, 65]), atol=0.05)

    def test_a_set_is_written_whole_or_not_at_all_and_spares_a_source(self):
        os.rename("ground.raw", "a_1_2.raw")
        os.mkdir("a_1_1.stl")
        pathlib.Path("a_0_0.stl").write_text("old")
        self.assertIn("a_1_1.stl", self.refusal("load a_1_2.raw 97x65; export a.stl tiles=3x2"))
        self.assertIn("a_1_2.raw", self.refusal("load a_1_2.raw 97x65; export a.raw tiles=3x2"))
        self.assertEqual(sorted(os.listdir()), ["a_0_0.stl", "a_1_1.stl", "a_1_2.raw"])
        self.assertEqual(pathlib.Path("a_0_0.stl").read_text(), "old")

    def test_nonsense_is_refused_by_name(self):
        for words, cause in (("a.stl width=0", "width"), ("a.stl width=1e30", "width"), ("a.stl width=9 base=1e7", "base"),
                             ("a.stl tiles=97x1", "96x64 cells"), ("a.r16 tiles=1x65", "96x64 cells"), ("a.stl tiles=0x2", "tiles"),
                             ("a.stl tiles=96x64", "4096"), ("a.stl tiles=2x2 method=roam", "method=tin"),
                             ("a.stl view tiles=2", "method=tin"), ("a.stl size=9", "size=9 is for maps"),
                             ("a.r16 error=1", "error=1 is for meshes"), ("a.r32 view", "view is for meshes"),
                             ("a.r16 size=1", "size"), ("a.r16 size=60000", "limit"), ("a.r32 map=normal", ".png")):
            self.assertIn(cause, self.refusal(f"{LOAD}; export {words}"))
        self.assertEqual(os.listdir(), ["ground.raw"])

    def test_help_explains_every_key(self):
        keys = [line.split("=")[0].strip() for line in self.replies("help export")[2:]]
        self.assertEqual(keys, ["method", "error", "triangles", "base", "width", "tiles", "size", "map"])


class Maps(Case):
    def export(self, words, before=LOAD):
        """The keys that the reply gives for loading the file."""
        done = subprocess.run([os.environ["TALUS"], "--headless", "-c", f"{before}; export {words}"], capture_output=True, text=True)
        if "this build lacks" in done.stderr:
            self.skipTest(done.stderr)
        self.assertEqual(done.returncode, 0, done.stderr)
        return re.findall(r"\w+=\S+", done.stdout[done.stdout.rindex("saved "):])

    def heights(self, before, shape, words=""):
        self.export(f"back.r32 {words}", before)
        return np.fromfile("back.r32", "<f4").reshape(shape)

    def test_each_format_loads_back_within_its_precision(self):
        rough = self.ground / 3 - 200 + np.random.default_rng(2).random(self.ground.shape, np.float32)
        for ending in "r32", "r16", "raw", "png", "exr", "tif":
            for name, ground in ("rough", rough), ("flat", np.full_like(rough, -12.5)):
                with self.subTest(ending=ending, ground=name):
                    ground.tofile("in.r32")
                    keys = self.export(f"a.{ending}", "load in.r32 97x65 cell=20,25; exaggerate 3")
                    self.assertEqual(keys[0], "cell=20,25")
                    back = self.heights(f"load a.{ending} {'97x65' * (ending[0] == 'r')} {' '.join(keys)}", ground.shape)
                    precision = np.ptp(ground) / 65535 * 0.51 if ending in ("r16", "raw", "png") else 0
                    self.assertLessEqual(np.abs(back - ground).max(), precision)

    def test_a_geotiff_with_no_coordinate_system_keeps_cells_that_could_be_degrees(self):
        np.savetxt("in.asc", self.ground, "%d", comments="", header="ncols 97\nnrows 65\nxllcenter 5000\nyllcenter 0\ncellsize 10")
        for load, cell in ("ground.raw 97x65 cell=0.001", 0.001), ("in.asc", 10), ("in.asc cell=3.048", 3.048):
            self.export("a.tif", f"load {load}")
            self.assertAlmostEqual(self.stats("load a.tif")["cell_x"], cell)

    def test_a_png_spans_16_bits_with_north_up(self):
        self.export("a.png")
        with Image.open("a.png") as image:
            np.testing.assert_allclose(np.asarray(image), (self.ground - self.ground.min()) / np.ptp(self.ground) * 65535, atol=0.51)
        self.export("a.r16 size=9")
        self.assertEqual(np.sort(np.fromfile("a.r16", "<u2"))[[0, -1]].tolist(), [0, 65535])

    def test_generated_and_edited_ground_goes_out(self):
        scene = "generate 65 3; crater 0 0 300 40"
        self.assertAlmostEqual(self.heights(scene, (65, 65))[32, 32], float(self.replies(f"{scene}; height 0 0")[-1]), 2)

    def test_resampling_keeps_corners_and_planes_and_does_not_alias(self):
        y, x = np.mgrid[:65, :97]
        (100 + 2 * x - y + 50 * (-1.0) ** (x + y)).astype("<f4").tofile("in.r32")
        for side in 2, 12, 17, 33, 200:
            heights = self.heights(LOAD, (side, side), f"size={side}")
            np.testing.assert_array_equal(heights[::side - 1, ::side - 1], self.ground[::64, ::96])
        for side in 12, 17, 33:
            y, x = np.meshgrid(np.linspace(0, 64, side), np.linspace(0, 96, side), indexing="ij")
            off = self.heights("load in.r32 97x65", (side, side), f"size={side}") - (100 + 2 * x - y)
            self.assertLess(np.abs(off[1:-1, 1:-1]).max(), 0.05)

    def test_tiles_share_their_edges_and_one_range(self):
        for words, whole_words in ("", ""), ("size=17", "size=49x33"):
            self.assertEqual(self.export(f"a.r16 tiles=3x2 {words}"), self.export(f"whole.r16 {whole_words}"))
            side = 17 if words else 33
            whole = np.fromfile("whole.r16", "<u2").reshape(2 * side - 1, -1)
            for row, column in np.ndindex(2, 3):
                np.testing.assert_array_equal(np.fromfile(f"a_{row}_{column}.r16", "<u2").reshape(side, side),
                                              whole[row * (side - 1):, column * (side - 1):][:side, :side])

    def test_colours_and_normals(self):
        Image.fromarray(np.random.default_rng(1).integers(0, 256, (65, 97, 3), np.uint8)).save("noise.png")
        self.export("a.png map=colour", f"{LOAD}; texture noise.png")
        np.testing.assert_array_equal(read_image("a.png"), read_image("noise.png"))
        self.export("a.png map=normal", f"{LOAD}; exaggerate 2")
        southwards, eastwards = np.gradient(2 * self.ground, 25, 20)
        normals = np.stack([-eastwards, southwards, np.ones_like(eastwards)], -1)
        np.testing.assert_allclose(read_image("a.png"), 127.5 * (1 + normals / np.linalg.norm(normals, axis=-1, keepdims=True)), atol=0.51)

    @unittest.skipUnless(shutil.which("gdal_translate"), "needs GDAL's tools")
    def test_gdal_finds_a_geotiff_in_its_place_with_its_voids(self):
        self.ground[10:30, 20:40] = -9999
        np.savetxt("in.asc", self.ground, "%d", comments="",
                   header="ncols 97\nnrows 65\nxllcenter 500000\nyllcenter 4000000\ncellsize 10\nnodata_value -9999")
        output("gdal_translate", "-a_srs", "EPSG:32612", "in.asc", "in.tif")
        for words, name, transform, void in (("", "a.tif", [499995, 10, 0, 4000645, 0, -10], ("30", "20")),
                                             ("size=17", "a.tif", [499970, 60, 0, 4000660, 0, -40], ("5", "5")),
                                             ("tiles=3x2", "a_0_1.tif", [500315, 10, 0, 4000645, 0, -10], ("7", "29"))):
            self.export(f"a.tif {words}", "load in.tif")
            info = json.loads(output("gdalinfo", "-json", name))
            self.assertEqual(info["geoTransform"], transform)
            self.assertIn('ID["EPSG",32612]', info["coordinateSystem"]["wkt"])
            self.assertEqual(str(info["bands"][0]["noDataValue"]).lower(), "nan")
            self.assertEqual(output("gdallocationinfo", "-valonly", name, *void), "nan\n")
        self.export("a.tif", "load in.tif")
        self.assertEqual(self.stats("load a.tif")["voids"], 400)
        self.export("a.tif", "load in.tif; voids fill")
        self.assertEqual(self.stats("load a.tif")["voids"], 0)
