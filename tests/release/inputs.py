"""The files that the scripts load."""
import os
import pathlib
import shutil

import numpy as np
from PIL import Image

HERE = pathlib.Path(__file__).resolve().parent


def write_inputs():
    """Fills the working folder. ground.raw has 97x65 whole heights, with no symmetry."""
    row, column = np.mgrid[:65, :97]
    ground = 400 + 3 * column - 2 * row + abs(column % 22 - 11) * abs(row % 14 - 7) + column * row % 5
    ground.astype("<u2").tofile("ground.raw")
    ground.astype(">u2").tofile("big.raw")
    (ground / 8).astype("<f4").tofile("floats.raw")
    for name in "bytes.raw", 'a "name"; with #.raw':
        pathlib.Path(name).write_bytes(bytes(range(10, 19)))
    Image.fromarray(np.uint8([[[128, 9, 64], [128, 1, 0]], [[128, 2, 0], [128, 3, 0]]])).save("colours.png")
    pathlib.Path("scattered.csv").write_text("x,y,z\n7,46,10\n7.01,46.001,20\n7.002,46.01,30\n7.009,46.008,40\n")
    pathlib.Path("nested.talus").write_text("fov 33\nfov\n")
    shutil.copy(HERE / "world.tilemap", ".")
    os.symlink(HERE.parents[1] / "resources", "resources")
