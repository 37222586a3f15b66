"""Types and flies in the real window, under Xvfb."""
import json
import os
import subprocess
import time

import numpy as np

from harness import LOAD, PATIENCE, Running, WindowCase, differing, read_image, wait_until


class Window(WindowCase):
    def test_the_console_loads_sets_recalls_completes_and_pastes(self):
        self.open("unload")
        self.keys("grave")
        self.enter(LOAD)
        self.enter("variance 4")
        self.assertRegex(self.game.expect("variance 4"), r"\d+ triangles$")
        self.enter("maxcount 100")
        self.game.expect("held back by maxcount")
        self.keys("Up", "BackSpace", "Return")
        self.game.expect("maxcount 10:")
        self.enter("load ground.raw 50")
        self.game.expect("error: ")
        self.enter("loa\tgr\t97x65 cell=3")
        self.game.expect("cells of 3 by 3")
        self.x("xclip", "-selection", "clipboard", input="fov 45\n", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        time.sleep(0.2)
        self.keys("ctrl+v", "Return", "Escape")
        state = self.state()
        self.assertEqual([state["settings"][key] for key in ("fov", "render", "variance")], [45, "fill", 4])
        self.keys("Escape")
        self.assertEqual(self.game.process.wait(PATIENCE), 0)

    def test_keys_run_their_commands(self):
        self.open()
        before = self.state()
        self.keys("r", "m", "f", "l", "o", "k", "t", "x", "q", "v", "Tab", "KP_Add", "g", "space")
        after = self.state()
        changed = {name: value for name, value in after["settings"].items() if value != before["settings"][name]}
        self.assertEqual(changed, {"render": "wire", "shade": "flat", "cull": "off", "lighting": "off", "grid": "on",
                                   "skybox": "off", "texturing": "off", "freeze": "on", "queue": "priority",
                                   "view": "voxel", "overlay": "on", "sensitivity": 1.25})
        self.assertEqual(after["camera"][:2], [0, 0])
        self.keys("Home")
        self.assertLess(self.state()["camera"][1], -800)

    def test_flying_and_looking(self):
        self.open(f"{LOAD}; speed 200; camera 0 0 1500 0 0")
        for key, index, sign in [("w", 1, 1), ("s", 1, -1), ("d", 0, 1), ("a", 0, -1), ("z", 2, 1), ("c", 2, -1),
                                 ("Right", 3, 1), ("Up", 4, 1)]:
            before = self.state()["camera"]
            self.hold(key, 0.15)
            self.assertGreater(sign * (self.state()["camera"][index] - before[index]), 0, key)
        self.ask("speed 1e5; camera 0 0 900 0 0; fov", "60")
        self.hold("c")
        self.assertTrue(0 < self.state()["camera"][2] - self.ground[32, 48] < 20)

        self.x("xdotool", "mousemove_relative", "40", "0")
        self.assertEqual(self.state()["camera"][3], 0)
        self.x("xdotool", "click", "1")
        self.snap()
        self.x("xdotool", "mousemove_relative", "60", "30")
        self.snap()
        looked = self.state()["camera"]  # the console lets the pointer go
        self.assertTrue(0 < looked[3] < 90 and looked[4] < 0, looked)
        self.x("xdotool", "mousemove_relative", "40", "0")
        self.assertEqual(self.state()["camera"], looked)

    def at_rest(self):
        """The camera, once the easing is over."""
        seen = [None]
        wait_until(lambda: seen.append(self.state()["camera"]) or seen[-1] == seen[-2], "the camera to rest")
        return seen[-1]

    def test_the_mouse_pans_orbits_and_zooms_about_the_ground(self):
        def ray(camera, x, y):
            heading, pitch = np.radians(camera[3:])
            right = np.array([np.cos(heading), -np.sin(heading), 0])
            forward = np.array([np.sin(heading) * np.cos(pitch), np.cos(heading) * np.cos(pitch), np.sin(pitch)])
            direction = forward + (right * (x - 200) + np.cross(right, forward) * (150 - y)) * np.tan(np.pi / 6) / 150
            return direction / np.linalg.norm(direction)

        def to(x, y):
            return "mousemove", "--window", self.window, str(x), str(y)

        start = [0, -900, 1600, 10, -50]
        self.open(f"{LOAD}; camera {' '.join(map(str, start))}")
        direction = " ".join(map(str, ray(start, 150, 170)))
        point = np.array(self.replies(f"{LOAD}; ray 0 -900 1600 {direction}")[-1].split(), float)
        cameras = []
        for gesture in [(*to(150, 170), "mousedown", "1", *to(260, 200), "mouseup", "1"),
                        ("mousedown", "3", *to(340, 160), "mouseup", "3"), (*to(260, 200), "click", "--repeat", "3", "--delay", "5", "4")]:
            self.x("xdotool", *gesture)
            cameras.append(self.at_rest())
            offset = point - cameras[-1][:3]
            self.assertLess(np.linalg.norm(offset / np.linalg.norm(offset) - ray(cameras[-1], 260, 200)), 1e-3, gesture)
        panned, orbited, zoomed = (np.linalg.norm(point - camera[:3]) for camera in cameras)
        np.testing.assert_allclose([cameras[0][2], *cameras[1][3:], orbited, zoomed], [1600, 30, -40, panned, panned / 1.25 ** 3], 1e-4)

    def test_help_resizing_and_a_dense_screen(self):
        self.x("xrdb", "-nocpp", "-merge", input="Xft.dpi: 192\n")
        self.open()
        plain = self.snap()
        self.keys("h")
        self.assertGreater(differing(self.snap(), plain).mean(), 0.9)
        self.keys("Escape")
        self.assertEqual(differing(self.snap(), plain).sum(), 0)
        self.x("xdotool", "windowsize", "--sync", self.window, "1000", "700")
        wait_until(lambda: self.snap().shape == (700, 1000, 3), "the new size")
        plain = self.snap()
        self.keys("Tab")
        self.assertGreater(differing(self.snap(), plain).any(0).sum(), 700)

    def test_the_default_size_follows_the_screens_scale_and_a_given_one_does_not(self):
        self.x("xrdb", "-nocpp", "-merge", input="Xft.dpi: 120\n")
        for size, shape in ([], (900, 1600, 3)), (["--size", "400x300"], (300, 400, 3)):
            self.talus(*size, "-c", "screenshot a.png; exit", DISPLAY=self.display["DISPLAY"])
            self.assertEqual(read_image("a.png").shape, shape)

    def test_the_console_key_goes_by_position_and_may_be_dead(self):
        left_of_1 = "49"
        for layout in ["fr"], ["de"], ["us", "intl"]:
            self.x("setxkbmap", *layout)
            self.open()
            # After a dead circumflex or grave, f is dropped, and s, e and a space are changed.
            for text, answer in ("fov", "60"), ("shade", "smooth"), ("Exaggerate", "1"), (" fov", "60"):
                self.keys(left_of_1)
                self.enter(text)
                self.assertEqual(self.game.lines.get(timeout=PATIENCE), answer, layout)
                self.keys(left_of_1, *(["Left"] if text != "shade" else []))
            self.keys(left_of_1, "Up", "Return", "shift+Escape", "r")
            self.assertEqual([self.game.lines.get(timeout=PATIENCE) for _ in range(2)], ["60", "render wire"])
            self.keys("Escape")
            self.assertEqual(self.game.process.wait(PATIENCE), 0)

    def test_a_load_runs_beside_the_frames_and_can_be_cancelled(self):
        self.open()
        plain = self.snap()
        self.keys("grave")
        self.enter("generate 8193; fov 20")
        self.keys("grave")
        self.assertGreater(differing(self.snap(), plain).mean(), 0.01)
        self.keys("Escape")
        self.game.expect("cancelled")
        state = self.state()
        self.assertEqual((state["width"], state["settings"]["fov"]), (97, 60))
        self.keys("grave")
        self.enter("generate 600")
        self.enter("stats json")
        self.assertIn('"width": 600', self.game.expect('{"width"'))

    def test_an_export_runs_beside_the_frames_and_can_be_cancelled(self):
        self.open()
        plain = self.snap()
        self.keys("grave")
        self.enter("export a.png map=normal size=30000")
        self.keys("grave")
        self.assertGreater(differing(self.snap(), plain).mean(), 0.01)
        self.keys("Escape")
        self.game.expect("Exporting a.png: cancelled")
        self.assertFalse(os.path.exists("a.png"))
        for words in "a.glb width=90 tiles=2x2", "a.stl view", "a.obj":
            self.ask(f"export {words}", "saved a.")

    def test_escape_stops_a_bench_or_a_wait(self):
        self.open()
        self.keys("grave")
        for command in "bench", "wait":
            self.enter(f"fov; {command} 100000; fov 20")
            self.game.expect("60")
            self.keys("Escape")
            self.game.expect(f"{command}: cancelled")
        self.keys("grave")
        self.assertEqual(self.state()["settings"]["fov"], 60)

    def test_vertices_slide_and_then_settle(self):
        steps = "variance 90; wait 200; variance 1; wait 2; screenshot {0}1.png; wait 200; screenshot {0}2.png"
        self.open(f"{LOAD}; {steps.format('on')}; morph off; {steps.format('off')}")
        on1, on2, off1, off2 = (read_image(name + ".png") for name in ("on1", "on2", "off1", "off2"))
        self.assertGreater(differing(on1, on2).mean(), 0.01)
        self.assertEqual(differing(off1, off2).sum(), 0)
        self.assertLess(differing(on2, off2).mean(), 0.001)

    def test_an_old_driver_gets_one_message(self):
        said = self.talus(status=1, DISPLAY=self.display["DISPLAY"], MESA_GL_VERSION_OVERRIDE="2.1").stderr
        self.assertEqual(len(said.splitlines()), 1)
        self.assertIn("OpenGL 3.3", said)
