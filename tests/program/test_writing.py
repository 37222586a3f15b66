"""What the commands that write may replace, and what they leave behind."""
import os
import pathlib
import signal

from harness import LOAD, PATIENCE, Case, Running, wait_until
from PIL import Image


class Writing(Case):
    def test_no_command_writes_over_what_is_loaded(self):
        Image.fromarray(self.ground.astype("<u2")).save("in.png")
        before = pathlib.Path("in.png").read_bytes()
        os.symlink("in.png", "soft.pfm")
        os.link("in.png", "hard.glb")
        for loading in "load in.png", f"{LOAD}; texture in.png", f"{LOAD}; sprite add 0 0 in.png":
            for writing in "screenshot ./in.png", "depth soft.pfm", "export hard.glb":
                self.assertIn("would write over in.png", self.refusal(f"{loading}; {writing}"))
        self.refusal("load in.png; texture in.png; texture auto; screenshot in.png")
        self.assertEqual(pathlib.Path("in.png").read_bytes(), before)

    def test_the_files_that_a_source_points_to_are_spared_for_as_long_as_it_is(self):
        Image.fromarray(self.ground.astype("<u2")).save("in.png")
        for name, source in ("inner.vrt", "in.png"), ("outer.vrt", "inner.vrt"):
            pathlib.Path(name).write_text(
                "<VRTDataset rasterXSize='97' rasterYSize='65'><VRTRasterBand dataType='UInt16' band='1'><SimpleSource>"
                f"<SourceFilename relativeToVRT='1'>{source}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>")
        for loading in "load outer.vrt", f"{LOAD}; texture outer.vrt":
            self.assertRegex(self.refusal(f"{loading}; screenshot in.png"), "would write over .*in.png")
        self.replies(f"{LOAD}; texture outer.vrt; texture auto; screenshot in.png")

    def test_a_file_is_free_again_once_it_is_out_of_use(self):
        uses = ["texture a.png; texture a.png; texture auto", "texture a.png; texture b.png",
                "sprite add 0 0 a.png; sprite add 9 9 a.png; sprite clear", "load a.png; unload"]
        said = self.replies("; screenshot a.png; ".join([f"{LOAD}; screenshot b.png", *uses, ""]), "32x20")
        self.assertEqual(said.count("saved a.png"), 5)

    def test_a_signal_ends_an_export_at_once_and_leaves_the_old_file(self):
        for number in signal.SIGINT, signal.SIGTERM:
            pathlib.Path("a.obj").write_text("old")
            self.addCleanup(signal.signal, number, signal.signal(number, signal.SIG_DFL))
            game = Running(self, ["--headless", "-c", "generate 1025 style=plasma; export a.obj error=0"])
            wait_until(game.output_sizes, "the output")
            game.process.send_signal(number)
            self.assertEqual(game.process.wait(PATIENCE), -number)
            self.assertEqual(sorted(os.listdir()), ["a.obj", "ground.raw"])
            self.assertEqual(pathlib.Path("a.obj").read_text(), "old")
