"""The commands and flags of 0.1.0 give the answers that it gave. README.md has the scripts' notation."""
import json
import pathlib
import re
import struct

import numpy as np
from PIL import Image

from harness import Case, check
from inputs import HERE, write_inputs

COMMANDS = """load generate unload texture exaggerate crater dig height ray variance distance maxtrisize pixelerror
    mintrisize maxcount cull queue freeze morph tint camera centre fov speed sensitivity reverse host connect
    disconnect bot players render shade lighting texturing skybox grid overlay fog shadows antialias sun sprite view
    wipe voxelfilter voxelrange voxelstep voxelcolumns voxelwrap tilemap screenshot depth export stats bench threads
    simd wait exec cycle scale help exit""".split()

PLACEHOLDERS = {"<number>": r" *-?\d[\d.e+-]*", "<text>": r'"[^"]*"', "...": ".*"}


def json_agrees(expected, actual):
    if isinstance(expected, dict):
        keys = expected.keys() - {"..."}
        return (isinstance(actual, dict) and (keys <= actual.keys() if "..." in expected else keys == actual.keys())
                and all(json_agrees(expected[key], actual[key]) for key in keys))
    if isinstance(expected, list):
        return isinstance(actual, list) and len(actual) == len(expected) and all(map(json_agrees, expected, actual))
    if expected in PLACEHOLDERS:
        return re.fullmatch(PLACEHOLDERS[expected], json.dumps(actual)) is not None
    return expected == actual and isinstance(expected, bool) == isinstance(actual, bool)


def line_agrees(expected, actual):
    if expected.startswith("{"):
        quoted = re.sub(r"<\w+>", r'"\g<0>"', expected).replace("...", '"...": null')
        return actual.startswith("{") and json_agrees(json.loads(quoted), json.loads(actual))
    # An ending may be added, but not a digit.
    pattern = re.escape(expected).replace("<number>", PLACEHOLDERS["<number>"])
    return re.fullmatch(pattern.replace(r"\.\.\.", r"(?!\.?\d).*"), actual) is not None


def read_ply(path):
    header, body = pathlib.Path(path).read_bytes().split(b"end_header\n", 1)
    vertex_header = header.split(b"element face")[0]
    count, floats = int(re.search(rb"element vertex (\d+)", header)[1]), vertex_header.count(b"property float")
    vertices = np.frombuffer(body, "<f4", count * floats).reshape(count, floats)[:, :3]
    faces = np.frombuffer(body, [("count", "u1"), ("corners", "<u4", 3)], offset=4 * count * floats)
    return vertices[faces["corners"]]


def read_glb(path):
    data = pathlib.Path(path).read_bytes()
    length, = struct.unpack_from("<I", data, 12)
    scene = json.loads(data[20:20 + length])

    def rows_of_three(number):
        accessor = scene["accessors"][number]
        view = scene["bufferViews"][accessor["bufferView"]]
        kind = np.dtype({5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]])
        start = 28 + length + view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        rows = accessor["count"] // (3 if accessor["type"] == "SCALAR" else 1)
        return np.ndarray((rows, 3), kind, data, start, (view.get("byteStride", 3 * kind.itemsize), kind.itemsize))

    primitive = scene["meshes"][0]["primitives"][0]
    assert {"NORMAL", "TEXCOORD_0"} <= primitive["attributes"].keys() and scene["images"]
    y_up = rows_of_three(primitive["attributes"]["POSITION"])
    return (y_up[:, [0, 2, 1]] * [1, -1, 1])[rows_of_three(primitive["indices"])]


def geometry(path):
    """The count, lowest and highest corner, area, centroid, and signed volume over z = 0, in any order of faces."""
    triangles = {".ply": read_ply, ".glb": read_glb}.get(path[-4:], check.read_triangles)(path).astype(float)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2
    areas, centres = np.linalg.norm(normals, axis=1), triangles.mean(1)
    return [len(triangles), *triangles.min((0, 1)), *triangles.max((0, 1)), areas.sum(),
            *np.average(centres, 0, areas), normals[:, 2] @ centres[:, 2]]


class Released(Case):
    def setUp(self):
        super().setUp()
        write_inputs()


class Scripts(Released):
    def run_script(self, name):
        path = HERE / "scripts" / f"{name}.talus"
        done = self.talus("--headless", "--size", "160x120", "--script", path)
        expected = [(number, line[3:]) for number, line in enumerate(path.read_text().splitlines(), 1)
                    if line.startswith("#> ")]
        # A bot may start beside the beacon.
        actual = [line for line in done.stdout.splitlines() if not re.fullmatch(r"bot \d+ scored.*", line)]
        for (number, wanted), got in zip(expected, actual):
            self.assertTrue(line_agrees(wanted, got), f"\n{path}:{number}:\n  was {wanted}\n  now {got}")
        self.assertEqual(len(actual), len(expected), actual[len(expected):])
        return done

    def test_load(self):
        self.assertIn("warning: it is 7381 times as tall as it is wide", self.run_script("load").stderr)

    def test_ground(self):
        self.run_script("ground")

    def test_mesh(self):
        self.run_script("mesh")

    def test_settings(self):
        self.run_script("settings")

    def test_network(self):
        self.run_script("network")

    def test_output(self):
        self.run_script("output")
        for path, expected in json.loads((HERE / "exports.json").read_text()).items():
            np.testing.assert_allclose(geometry(path), expected, rtol=1e-9, atol=1e-3, err_msg=path)
        for path in "shot.png", "talus-0001.png":
            with Image.open(path) as image:
                self.assertEqual((image.format, image.size), ("PNG", (160, 120)))
                self.assertGreater(len(image.getcolors(160 * 120)), 100)
        for path in "roam.pfm", "voxel.pfm":
            depths = check.read_pfm(path)
            self.assertEqual(depths.shape, (120, 160))
            np.testing.assert_allclose(depths[[0, 60, 110, 60], [0, 80, 10, 150]], [np.inf, 711, 507, 607], rtol=0.02)

    def test_the_scripts_use_every_command_and_help_lists_it(self):
        text = "\n".join(path.read_text() for path in HERE.glob("scripts/*.talus"))
        used = set(re.findall(r"(?:^|; )(\w+)", text, re.MULTILINE))
        self.assertEqual(set(COMMANDS) - used, {"connect", "help"})
        listed = {line.split()[0] for line in self.replies("help") if line.startswith("  ")}
        self.assertEqual(set(COMMANDS) - listed, set())
        self.assertEqual(self.replies("help fov")[:2], ["fov DEGREES", "  The vertical field of view"])


class CommandLine(Released):
    def test_help_and_version(self):
        for flag in "--help", "-h":
            usage = self.talus(flag).stdout
            self.assertTrue(usage.startswith("Usage: talus"))
            for word in "FILE", "-c COMMANDS", "--script FILE", "--headless", "--size WxH", "--help", "--version":
                self.assertIn(f"\n  {word}", usage)
        self.assertRegex(self.talus("--version").stdout, r"\Atalus \d+\.\d+\.\d+\n\Z")

    def test_the_file_comes_first_and_the_rest_in_order(self):
        done = self.talus("-c", "height 0 0; fov", "--script=nested.talus", "bytes.raw", "-cfov", "--headless")
        self.assertEqual(done.stdout.splitlines()[-4:], ["14", "60", "33", "33"])

    def test_the_default_size(self):
        self.talus("--headless", "bytes.raw", "-c", "view voxel; depth a.pfm")
        self.assertEqual(check.read_pfm("a.pfm").shape, (720, 1280))

    def test_wrong_arguments_give_status_2(self):
        for arguments in ["--fly"], ["-c"], ["--size", "640"]:
            self.assertTrue(self.talus(*arguments, status=2).stderr.startswith("talus: "))

    def test_a_failed_command_ends_the_run_with_status_1(self):
        for command, beginning in [("varaince 2", "there is no command 'varaince'; the nearest is 'variance'"),
                                   ("load gone.png", "load: gone.png: No such file or directory"),
                                   ("height 0 0", "height: there is no terrain; load or generate one first"),
                                   ("fog maybe", "fog: 'maybe' is not one of on|off")]:
            done = self.talus("--headless", "-c", f"fov; {command}; fov", status=1)
            self.assertEqual(done.stdout, "60\n")
            self.assertTrue(done.stderr.startswith(f"error: {beginning}"), done.stderr)
