"""Exported meshes, judged by readers that are not ours."""
import json
import pathlib
import re
import subprocess

import numpy as np
from harness import LOAD, Case, check


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=True).stdout


class Exports(Case):
    def export(self, words, before=""):
        said = self.replies(f"{LOAD}; {before}; export {words}")[-1]
        count, error = re.search(r"(\d+) triangles, error (\S+)", said).groups()
        return int(count), float(error)

    def assert_sound(self, triangles, count, error):
        result = check.check_mesh(self.ground, triangles)
        self.assertTrue(result["sound"], result)
        self.assertEqual(result["triangles"], count)
        self.assertAlmostEqual(result["max_error"], error, 5)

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
            count, _ = self.export(f"a.glb error=3 base={base}")
            data = pathlib.Path("a.glb").read_bytes()
            end = 20 + int.from_bytes(data[12:16], "little")
            accessors = json.loads(data[20:end])["accessors"]
            vertices = np.frombuffer(data, "<f4", 8 * accessors[0]["count"], end + 8).reshape(-1, 8)
            corners = vertices[np.frombuffer(data, "<u4", 3 * count, end + 8 + vertices.nbytes).reshape(-1, 3)].astype(float)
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
            report = output("admesh", "a.stl")
            self.assertRegex(report, r"Number of parts +: +1 ")
            for fault in ("Total disconnected facets", "Degenerate facets", "Edges fixed", "Facets removed", "Facets added",
                          "Facets reversed", "Backwards edges", "Normals fixed"):
                self.assertRegex(report, fault + r" +: +0\s")
            volume = float(re.search(r"Volume +: +(\S+)", report)[1])
            self.assertAlmostEqual(volume / (1920 * 1600 * (2 * np.mean(self.ground - self.ground.min()) + base)), 1, 1)
