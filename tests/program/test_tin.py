"""export method=tin, judged by a checker that shares no code with it."""
import pathlib
import re
import resource
import subprocess

import numpy as np
from harness import LOAD, NO_DISPLAY, PATIENCE, TALUS, Case, check


class Tin(Case):
    def export(self, words, before=""):
        said = self.replies(f"{LOAD}; {before}; export {words}")[-1]
        count, error = re.search(r"(\d+) triangles, error ([\d.e+-]+)", said).groups()
        return int(count), float(error)

    def measure(self, name, count, error, exaggeration=1):
        result = check.check_mesh(self.ground, check.read_triangles(name) / [1, 1, exaggeration])
        self.assertTrue(result["sound"], result)
        self.assertEqual(result["triangles"], count)
        self.assertAlmostEqual(result["max_error"], error, 3)
        return result["max_error"]

    def test_the_error_holds_in_the_file(self):
        for name, exaggeration in ("a.stl", 1), ("a.obj", 1), ("a.stl", 1.7):
            count, error = self.export(f"{name} method=tin error=3", f"exaggerate {exaggeration}")
            self.assertTrue(2.5 < self.measure(name, count, error, exaggeration) <= 3)
        self.assertLess(count, 0.6 * self.export("a.stl method=roam error=3")[0])
        self.assertLess(self.measure("a.stl", *self.export("a.stl method=tin error=0")), 1e-9)

    def test_a_budget_gives_less_error_than_with_roam(self):
        count, error = self.export("a.stl method=tin triangles=300")
        self.measure("a.stl", count, error)
        self.assertIn(count, range(297, 301))
        self.assertLess(error, 0.7 * self.export("a.stl triangles=300")[1])

    def test_variance_is_the_default_error(self):
        self.assertEqual(self.export("a.stl method=tin", "variance 3"), self.export("a.stl method=tin error=3"))

    def test_a_mesh_that_cannot_fit_in_memory_is_refused_at_the_start(self):
        if b"__asan_init" in pathlib.Path(TALUS).read_bytes():
            self.skipTest("AddressSanitizer cannot run with a limit on memory")
        np.random.default_rng(1).integers(0, 9999, (2049, 2049), "<u2").tofile("noise.raw")
        done = subprocess.run(
            [TALUS, "--headless", "-c", "threads 1; load noise.raw; export a.stl method=tin error=0"],
            capture_output=True, text=True, env=NO_DISPLAY, timeout=PATIENCE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20)))
        self.assertRegex(done.stderr, r"needs 6\d\d MB of memory, and there is 400 MB")
        self.assertFalse(pathlib.Path("a.stl").exists())
