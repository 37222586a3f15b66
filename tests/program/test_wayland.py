"""The window under a headless Weston."""
import os
import pathlib
import shutil
import subprocess
import unittest

from harness import LOAD, NO_DISPLAY, PATIENCE, Case, Running, differing, read_image, wait_until


@unittest.skipUnless("TALUS_WAYLAND_GLFW" in os.environ and shutil.which("weston"),
                     "install weston, and set TALUS_WAYLAND_GLFW to a libglfw.so.3 that is built for Wayland")
class Wayland(Case):
    def test_a_script_draws_and_goes_on_while_its_window_is_hidden(self):
        display = NO_DISPLAY | {"XDG_RUNTIME_DIR": os.getcwd(), "WAYLAND_DISPLAY": "weston", "XDG_SESSION_TYPE": "wayland"}
        # After one idle second Weston stops drawing, and a window is told no more than a minimised one is.
        weston = subprocess.Popen(["weston", "--backend=headless-backend.so", "--socket=weston", "--no-config", "--idle-time=1",
                                   "--use-pixman"], env=display, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(weston.wait)
        self.addCleanup(weston.terminate)
        wait_until(pathlib.Path("weston").exists, "Weston")
        os.symlink(os.environ["TALUS_WAYLAND_GLFW"], "libglfw.so.3")
        game = Running(self, ["--size", "320x200", "-c", f"{LOAD}; wait 240; screenshot a.png; exit"],
                       display | {"LD_LIBRARY_PATH": os.getcwd()})
        game.expect("saved a.png")
        self.assertEqual(game.process.wait(PATIENCE), 0)
        self.assertLess(differing(read_image("a.png"), self.screenshots(LOAD)[0]).mean(), 0.01)
