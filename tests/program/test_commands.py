"""The command line, scripts, settings and replies."""
import json
import os
import pathlib
import re

import numpy as np

from harness import LOAD, ROOT, Case, check


class CommandLine(Case):
    def test_help_version_and_wrong_arguments(self):
        self.assertIn("--headless", self.talus("--help").stdout)
        self.assertRegex(self.talus("--version").stdout, r"^talus \d+\.\d+\.\d+\n$")
        for wrong in ["--fly"], ["-c"], ["--size", "0x9"], ["--size", "12x"], ["--size", "640"]:
            self.assertIn("talus --help", self.talus(*wrong, status=2).stderr)

    def test_the_file_comes_first_and_the_rest_in_order(self):
        pathlib.Path("s.talus").write_bytes(b"\xef\xbb\xbf# note\r\nFOV\r\nfov 30")
        name = 'a "b"; exit #%s%n\n.raw'
        pathlib.Path(name).write_bytes(bytes(range(9)))
        said = self.talus("--headless", "-c", "height 0 0; fov 20", "--script", "s.talus", "-c", "fov", name).stdout
        self.assertEqual(said.splitlines()[-3:], ["4", "20", "30"])

    def test_a_thousand_files_are_joined_and_cropped(self):
        os.mkdir("tiles")
        names = [f"tiles/{i}=.asc" for i in range(1000)]
        for i, name in enumerate(names):
            pathlib.Path(name).write_text(f"ncols 2\nnrows 2\nxllcorner {1000 + i % 40 * 20}\n"
                                          f"yllcorner {1000 + i // 40 * 20}\ncellsize 10\n{i} {i}\n{i} {i}\n")
        self.assertIn("and 999 more: 80x50 samples, cells of 10 by 10, heights from 0 to 999",
                      self.talus("--headless", *names).stdout)
        self.assertIn("4x2 samples, cells of 10 by 10, heights from 961 to 962",
                      self.replies('load "tiles/*.asc" window=2,0,4,2')[0])
        os.symlink(names[500], "link.png")
        self.assertIn("which is loaded", self.refusal("load tiles; screenshot link.png"))
        self.assertIn("four numbers", self.refusal("load tiles bbox=1,2,3"))
        self.assertIn("double quotes", self.refusal("load my tiles.asc"))

    def test_the_first_failure_ends_the_run_and_names_its_line(self):
        pathlib.Path("s.talus").write_text("fov 20\n\nfog on; fog maybe\nfov\n")
        done = self.talus("--headless", "--script", "s.talus", "-c", "fov", status=1)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, r"s\.talus, line 3: fog: 'maybe'.*fog on\|off\n$")

    def test_a_script_cannot_run_itself(self):
        pathlib.Path("a").write_text("exec b")
        pathlib.Path("b").write_text("exec ./a")
        self.assertIn("cannot run itself", self.refusal("exec a"))
        pathlib.Path("b").write_text("fov")
        self.assertEqual(self.replies("exec a; exec a"), ["60", "60"])
        pathlib.Path("b").write_text("fov", encoding="utf-16")
        self.assertIn("UTF-8", self.refusal("exec a"))

    def test_opengl_starts_only_for_an_image(self):
        old = {"MESA_GL_VERSION_OVERRIDE": "2.1", "__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"}
        self.talus("--headless", "-c", f"{LOAD}; stats; export a.stl; view voxel; depth a.pfm", **old)
        self.assertIn("OpenGL 3.3", self.talus("--headless", "-c", "screenshot a.png", status=1, **old).stderr)
        self.assertIn("--headless", self.talus(status=1).stderr)


class Commands(Case):
    def test_bad_input_gets_one_message(self):
        for number in "nan", "-1", "1e99", "12x":
            for name in "variance", "maxcount", "fov", "exaggerate", "wait", "generate", "voxelstep":
                self.assertRegex(self.refusal(f"{name} {number}"), f"'{number[:2]}.*Usage: {name}|''.*Usage")
        for commands, words in [("varaince 2", "nearest is 'variance'"), ("load gone.png", "gone.png: No such file"),
                                ("load ground.raw 200", "12610"), ("height 0 0", "no terrain"),
                                ("load ground.raw sell=2", "not one of cell|"), ("camera 1 2 3", "too few"),
                                (f"{LOAD}; height 9999 0", "outside"), (f"{LOAD}; ray 0 0 0 0 0 0", "direction"),
                                (f"{LOAD}; export a.fbx", ".stl"), (f"{LOAD}; export no/a.stl", "no/a.stl: No such"),
                                (f"{LOAD}; variance off; export a.stl", "error="), ("screenshot a.jpg", ".png"),
                                ("generate 70000", "limit"), ('load "a', "quote")]:
            self.assertIn(words, self.refusal(commands))

    def test_an_unknown_command_suggests_only_what_is_near(self):
        for word, name in [("laod", "load"), ("CENTER", "centre"), ("exagerate", "exaggerate"), ("screen", "screenshot"),
                           ("screnshoot", "screenshot"), ("wlak", "walk")]:
            self.assertIn(f"the nearest is '{name}'", self.refusal(word))
        for word in "x", "ls", "zoom", "fly", "banana", "import", "xyzzy", "load" + "x" * 40:
            self.assertTrue(self.refusal(word).endswith(f"'{word}'; help lists them"), word)

    def test_a_walker_stays_on_the_ground_through_every_command(self):
        steps = [LOAD, "camera 130 -70 5000 40 -5", "exaggerate 3", "crater 130 -70 90 30", "goto 300 200", "centre", "generate 65"]
        lines = self.replies("walk on; " + "; ".join(f"{step}; stats json" for step in steps))
        cameras = [json.loads(line)["camera"] for line in lines if line.startswith("{")]
        self.assertEqual([cameras[1][:2] + cameras[1][3:], cameras[4][:2]], [[130, -70, 40, -5], [300, 200]])
        lines = self.replies("; ".join(f"{step}; height {x} {y}; walk" for step, (x, y, *_) in zip(steps, cameras)))
        grounds = [float(lines[i - 1]) for i, line in enumerate(lines) if line == "off"]
        for camera, ground in zip(cameras, grounds, strict=True):
            self.assertAlmostEqual(camera[2] - ground, 1.7, 2)
        self.assertEqual(self.replies(f"{LOAD}; walk on; frame; walk")[-1], "off")

    def test_a_walker_sees_ground_below_and_sky_above_on_any_mesh(self):
        for limits in "distance off; variance 200", "maxcount 8", "view voxel", "view voxel; voxelfilter off":
            self.replies(f"{LOAD}; {limits}; walk on; fov 10; camera 130 -70 0 0 -90; depth a.pfm; camera 130 -70 0 0 90; depth b.pfm")
            self.assertTrue(np.isinf(check.read_pfm("b.pfm")).all(), limits)
            below = check.read_pfm("a.pfm")[100, 160]
            self.assertTrue(abs(below - 1.7) < 0.02 if "distance" in limits else 0.8 < below < np.inf, (limits, below))

    def test_stats_describe_the_terrain_and_every_setting(self):
        empty = self.stats("reverse")
        self.assertEqual([empty[key] for key in ("width", "max", "triangles", "prepare_ms")], [0] * 4)
        self.assertEqual([empty["settings"][key] for key in ("reverse", "grid", "maxcount")], ["on", "on", 200000])
        loaded = self.stats(f"variance 2.5; {LOAD} zscale=0.5 zoffset=10.25; camera 1 2 3 4 5")
        self.assertEqual([loaded[key] for key in ("width", "height", "cell_x", "cell_y")], [97, 65, 20, 25])
        self.assertEqual(loaded["max"], self.ground.max() / 2 + 10.25)
        self.assertEqual(loaded["camera"], [1, 2, 3, 4, 5])
        self.assertEqual([loaded["settings"][key] for key in ("variance", "grid")], [2.5, "off"])
        self.assertEqual(self.stats(f"grid on; {LOAD}; unload; {LOAD}")["settings"]["grid"], "on")
        self.assertEqual(self.stats(f"{LOAD}; unload")["width"], 0)

    def test_limits_shape_the_mesh(self):
        def count(commands):
            return self.stats(f"{LOAD}; distance off; {commands}")["triangles"]

        self.assertEqual(count("variance off"), 2)
        self.assertEqual(count("cull off; maxtrisize 1"), 2 * 96 * 64)
        self.assertLess(count("variance 9"), count("variance 1"))
        self.assertLess(count("variance 1; fov 20"), count("variance 1; fov 20; cull off"))
        self.assertLess(count("variance 1; mintrisize 200"), count("variance 1") / 4)
        self.assertLess(count("variance off; pixelerror 4"), count("variance off; pixelerror 4; exaggerate 1.5"))
        self.assertEqual(count("variance 1; freeze on; camera 0 0 9999 0 90; freeze on"), count("variance 1"))
        self.assertEqual(count("variance 1; freeze on; camera 0 0 9999 0 90; freeze off"), 2)
        for queue in "fifo", "priority":
            held = self.stats(f"{LOAD}; queue {queue}; variance 0; maxcount 501")
            self.assertTrue(held["limited"] and 490 < held["triangles"] <= 501)

    def test_pixelerror_auto_spends_the_budget_only_while_variance_is_auto(self):
        def count(commands):
            return self.stats(f"generate 513; camera 0 0 900 30 -10; {commands}")["triangles"]

        least = count("pixelerror off")
        self.assertGreater(count("maxcount off"), least + 100)
        self.assertEqual(count("maxcount off"), count("pixelerror 1"))
        for queue in "fifo", "priority":
            self.assertIn(count(f"queue {queue}; maxcount {least + 100}"), range(least + 50, least + 101))
        self.assertEqual(count("variance 30"), count("variance 30; pixelerror off"))

    def test_queries_and_craters(self):
        north_east = float(self.ground[0, -1])
        said = self.replies(f"{LOAD}; height 960 800; exaggerate 2; height 960 800; ray 960 800 1e9 0 0 -1;"
                            "ray 0 0 5000 0 1 0; height 0 0; crater 0 0 100 30; height 0 0")[-6:]
        self.assertEqual([float(said[0]), float(said[1])], [north_east, 2 * north_east])
        self.assertEqual(said[2:4], [f"960 800 {2 * north_east:.0f}", "miss"])
        self.assertAlmostEqual(float(said[4]) - float(said[5]), 30)

    def test_the_same_words_give_the_same_terrain(self):
        def summit(words):
            return self.stats(f"generate {words}")["max"]

        self.assertEqual(summit("65 7"), self.stats("threads 1; simd off; generate 65 7 style=mountains")["max"])
        self.assertEqual(len({summit("65 7"), summit("65 8"), summit("65 7 style=plasma"), summit("65 7 style=hills")}), 4)

    def test_bench_flies_the_lap_and_comes_back(self):
        said = self.replies(f"{LOAD}; camera 1 2 3000 4 5; view split; bench 5; camera")
        lap = json.loads(said[-2])
        self.assertEqual(lap["frames"], 5)
        for key in "triangles", "drawn", "mesh_ms", "voxel_ms", "frame_ms", "mesh_p99_ms", "frame_p99_ms":
            self.assertGreater(lap[key], 0, key)
        self.assertTrue(lap["renderer"])
        self.assertEqual(said[-1], "1 2 3000 4 5")


class Manual(Case):
    def test_it_has_every_command(self):
        manual = (ROOT / "doc/commands.md").read_text()
        names = [line.split()[0] for line in self.replies("help") if line.startswith("  ")]
        self.assertGreater(len(names), 60)
        self.assertEqual([name for name in names if not re.search(f"`{name}[ `]", manual)], [])

    def test_it_has_every_key_of_load(self):
        manual = (ROOT / "doc/formats.md").read_text()
        keys = re.findall(r"^  (\w+=)\S+ +\w", "\n".join(self.replies("help load")), re.M)
        self.assertGreater(len(keys), 10)
        self.assertEqual([key for key in keys if f"| `{key}" not in manual], [])

    def test_the_samples_load_and_the_scripts_run(self):
        os.symlink(ROOT / "resources", "resources")
        self.assertEqual(self.stats("load resources/valley.raw")["width"], 257)
        self.assertEqual(self.stats("load resources/hills.txt")["width"], 65)
        for script in sorted(pathlib.Path("resources").glob("*.talus")):
            self.assertGreater(self.stats(f"exec {script}")["triangles"], 2)
