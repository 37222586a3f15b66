"""Exported glTF, judged by Khronos's validator. It is a test of its own so that CTest can say when it is skipped."""
import json
import os
import subprocess
import unittest

from harness import LOAD, Case

VALIDATE = """require(process.argv[1]).validateBytes(new Uint8Array(require('fs').readFileSync(process.argv[2])))
    .then(report => console.log(JSON.stringify(report)))"""


@unittest.skipUnless("TALUS_GLTF_VALIDATOR" in os.environ, "set TALUS_GLTF_VALIDATOR to npm's gltf-validator")
class Validator(Case):
    def test_it_has_no_complaint(self):
        for words, name in ("", "a.glb"), ("base=40 error=9", "a.glb"), ("tiles=3x2", "a_1_1.glb"), ("width=90 tiles=2", "a_0_1.glb"):
            self.replies(f"{LOAD}; export a.glb {words}")
            report = json.loads(subprocess.check_output(["node", "-e", VALIDATE, os.environ["TALUS_GLTF_VALIDATOR"], name]))
            self.assertEqual(report["issues"]["numErrors"] + report["issues"]["numWarnings"], 0, report["issues"])
            self.assertTrue(report["info"]["hasTextures"])
