"""`path`, `play` and `record`."""
import json
import os
import pathlib
import signal
import subprocess

import numpy as np
from PIL import Image

from harness import LOAD, PATIENCE, Case, Running, differing, read_image, start_xvfb, wait_until

TWO_KEYS = f"{LOAD}; camera -600 -900 1100 20 -25; path add; camera 300 -700 1000 340 -30; path add 1"
SIZE = "97x65"


def everything():
    return {str(path): path.is_file() and path.read_bytes() for path in pathlib.Path().rglob("*")}


def frames_in(folder):
    return [read_image(path) for path in sorted(pathlib.Path(folder).glob("frame-*.png"))]


def fake_ffmpeg(body):
    """A PATH on which ffmpeg is this shell script."""
    os.makedirs("bin", exist_ok=True)
    pathlib.Path("bin/ffmpeg").write_text(f"#!/bin/sh\n{body}\n")
    os.chmod("bin/ffmpeg", 0o755)
    return os.path.abspath("bin") + ":/usr/bin:/bin"


class Headless(Case):
    def test_frames_step_exactly_geomorph_and_owe_nothing_to_earlier_views(self):
        replies = self.replies(f"{TWO_KEYS}; queue priority; maxcount 600; record a fps=12; camera; wait; record b/ fps=12;"
                               "queue fifo; record sliding fps=12; morph off; record popping fps=12;"
                               "view voxel; record voxel fps=2; camera -600 -900 1100 20 -25; screenshot first.png;"
                               "play; camera", SIZE)
        after_recording = replies[replies.index("saved a: 12 frames of 97x65, 12 a second") + 1]
        self.assertEqual([after_recording, replies[-1]], ["300 -700 1000 340 -30"] * 2)
        self.assertEqual(sorted(os.listdir("a")), [f"frame-{i:05}.png" for i in range(12)])
        np.testing.assert_array_equal(frames_in("a"), frames_in("b"))
        sliding, popping = frames_in("sliding"), frames_in("popping")
        self.assertFalse(differing(sliding[0], popping[0]).any())
        self.assertTrue(differing(sliding[6], popping[6]).any())
        np.testing.assert_array_equal(frames_in("voxel")[0], read_image("first.png"))

    def test_on_foot_the_film_keeps_to_the_ground(self):
        self.replies(f"{LOAD}; view voxel; camera -600 0 2000 90 0; path add; camera 600 0 2000 90 0; path add 1; walk on;"
                     "record film fps=2; camera 0 0 0 90 0; screenshot middle.png", SIZE)
        np.testing.assert_array_equal(frames_in("film")[1], read_image("middle.png"))

    def test_a_flight_along_a_ditch_is_not_buried_by_a_coarse_or_sliding_mesh(self):
        ground = np.full((129, 129), 200, "<u2")
        ground[:, 37:40] = 100
        ground.tofile("ditch.raw")
        self.replies("load ditch.raw 129x129 cell=10; background transparent; antialias off; variance 500; distance 60;"
                     "camera -260 -500 130 0 -10; path add; camera -260 500 130 0 -10; path add 1;"
                     "record sliding fps=8; maxcount 20; morph off; record coarse fps=8", SIZE)
        for frame in pathlib.Path().glob("*/frame-*.png"):
            with Image.open(frame) as image:
                self.assertTrue(np.asarray(image.convert("RGBA"))[-1, :, 3].all(), frame)

    def test_a_turntable_keeps_the_block_clear_of_the_edges_and_the_legend(self):
        self.replies(f"{LOAD}; colour height; sides on; background white; legend on; path turntable 8; legend off;"
                     "record film fps=1", "240x135")
        covered = (np.array(frames_in("film")) < 250).any((0, 3))
        columns, legend_width = np.flatnonzero(covered.any(0)), 152 * 135 / 300
        self.assertFalse(covered[[0, -1]].any())
        self.assertTrue(240 - legend_width - 8 < columns[-1] < 240 - legend_width, columns[-1])
        self.assertAlmostEqual(columns[0] + columns[-1], 239, delta=2)

    def test_each_format_holds_the_frames_in_their_colours_whatever_its_name(self):
        names = ["-x.mp4", "a:b %d.webm", "$(c);.GIF"]
        self.replies(f"{LOAD}; path orbit 0.5; record png fps=10" + "".join(f'; record "{name}" fps=10' for name in names), SIZE)
        self.assertEqual(set(os.listdir()), {"ground.raw", "png", *names})
        for name, (width, height) in zip(names, [(98, 66), (97, 65), (97, 65)]):
            raw = subprocess.check_output(["ffmpeg", "-v", "error", "-i", f"file:{name}", "-f", "rawvideo", "-pix_fmt", "rgb24",
                                           "-sws_flags", "accurate_rnd+full_chroma_int", "-"])
            error = np.frombuffer(raw, "u1").reshape(5, height, width, 3)[:, :65, :97] - np.array(frames_in("png"))
            self.assertLess(np.abs(error).mean(), 4, name)
            self.assertLess(np.abs(error.mean((0, 1, 2))).max(), 1, name)
        stream = json.loads(subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", "./-x.mp4"]))["streams"][0]
        self.assertEqual([stream[key] for key in ("codec_name", "pix_fmt", "color_space", "duration")],
                         ["h264", "yuv420p", "bt709", "0.500000"])
        data = pathlib.Path("-x.mp4").read_bytes()
        self.assertLess(data.index(b"moov"), data.index(b"mdat"))

    def test_a_shorter_film_replaces_all_the_frames_of_a_folder_and_nothing_else(self):
        os.mkdir("film")
        for name in "frame-00000.png", "frame-00007.png", "notes.txt":
            pathlib.Path("film", name).write_text("old")
        self.replies(f"{TWO_KEYS}; record film fps=2", SIZE)
        self.assertEqual(sorted(os.listdir("film")), ["frame-00000.png", "frame-00001.png", "notes.txt"])
        self.assertEqual(len(frames_in("film")), 2)
        self.assertIn("frame-00001.png", self.refusal(f"{TWO_KEYS}; texture film/frame-00001.png; record film"))

    def test_a_missing_or_failing_ffmpeg_is_reported_and_spares_the_old_film(self):
        pathlib.Path("a.mp4").write_text("good")
        for body, message in [(None, "numbered PNG"), ("echo Unknown encoder >&2; exit 1", "status 1: Unknown encoder"),
                              ("echo half; head -c 99 >/dev/null; kill -9 $$", "signal 9"), ("cat >/dev/null", "wrote nothing")]:
            path = fake_ffmpeg(body) if body else "/nonexistent"
            before = everything()
            done = self.talus("--headless", "--size", "320x200", "-c", f"{TWO_KEYS}; record a.mp4 fps=3", status=1, PATH=path)
            self.assertIn(message, done.stderr)
            self.assertEqual(everything(), before)

    def test_ctrl_c_leaves_nothing_behind(self):
        pathlib.Path("a.mp4").write_text("good")
        before = everything()
        for name in "a.mp4", "folder":
            game = Running(self, ["--headless", "--size", SIZE, "-c", f"{LOAD}; path orbit 3000; record {name}"])
            wait_until(lambda: any(game.output_sizes()), "the first bytes")
            game.process.send_signal(signal.SIGINT)
            self.assertEqual(game.process.wait(PATIENCE), -signal.SIGINT)
            self.assertEqual(everything(), before)

    def test_what_cannot_be_filmed_is_refused(self):
        for commands, message in [("play", "no path"), ("path add; record a", "no path"), ("path add; path add 0", "not a number"),
                                  ("path track 5", "no track"), ("path turntable 5", "no terrain"),
                                  ("path orbit 1; record fps=5", "one name"), ("path orbit 1; record a 5", "fps=N"),
                                  ("path orbit 1; record a.avi", ".mp4, .webm or .gif"),
                                  ("path orbit 1; record no/folder", "No such file"), ("path orbit 1e5; record a", "100000 frames"),
                                  ("path orbit 1; record a.gif fps=60", "to 50 frames")]:
            self.assertIn(message, self.refusal(commands))
        self.assertEqual(os.listdir(), ["ground.raw"])


class Window(Case):
    def test_the_film_is_the_headless_one_and_keys_stop_recording_and_playing(self):
        display = start_xvfb(self.addCleanup)

        def xdotool(*arguments):
            return subprocess.check_output(["xdotool", *arguments], env=display, text=True, timeout=PATIENCE)

        film = f"{TWO_KEYS}; antialias on; maxcount 600; record %s fps=4"
        game = Running(self, ["--size", "200x150", "-c", film % "window" + "; play; camera; path orbit 3000; help play; play;"
                              "help exit; record long.webm"], display)
        game.expect("300 -700 1000 340 -30")
        game.expect("Fly the path")
        xdotool("windowfocus", "--sync", xdotool("search", "--name", "^Talus").split()[0], "key", "w")
        game.expect("play: stopped")
        game.expect("Leave")
        xdotool("key", "r", "Escape")
        game.expect("Recording long.webm: cancelled")
        xdotool("key", "r")
        game.expect("render wire")
        self.replies(film % "headless", "200x150")
        np.testing.assert_array_equal(frames_in("window"), frames_in("headless"))
        self.assertEqual(sorted(os.listdir()), ["ground.raw", "headless", "window"])
