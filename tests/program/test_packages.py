"""./run on systems with other versions of the packages, played by stand-ins for their tools."""
import os
import pathlib
import shutil
import subprocess
import unittest

from harness import ROOT, Case


@unittest.skipUnless(shutil.which("dpkg"), "versions are compared by dpkg")
class Packages(Case):
    def run_with(self, versions, installed=False, glad="--generator"):
        """What ./run says, and whether it went on to install or build."""
        version = "case $package in " + "".join(f"{name}) echo {number};; " for name, number in versions.items()) + "*) echo 9;; esac"
        tools = {"apt-cache": f"package=$2; printf '  Candidate: '; {version}",
                 "dpkg-query": f"package=$4; case $3 in *Status*) echo installed;; *) {version};; esac" if installed else "exit 1",
                 "apt-get": '[ "$1" = update ] || echo "$@" >went_on',
                 "cmake": f"touch '{os.getcwd()}/went_on'; exit 1",
                 "glad": f"echo {glad}",
                 "sudo": '"$@"'}
        for name, text in tools.items():
            pathlib.Path(name).write_text(f"#!/bin/sh\n{text}\n")
            os.chmod(name, 0o755)
        done = subprocess.run([ROOT / "run"], capture_output=True, text=True, env={"PATH": f"{os.getcwd()}:{os.environ['PATH']}"})
        self.assertEqual(done.returncode, 1)
        return done.stderr, os.path.exists("went_on")

    def test_what_is_too_old_is_named_before_anything_is_installed_or_built(self):
        for installed in False, True:
            said, went_on = self.run_with({"python3-glad": "0.1.30-1.1", "libenet-dev": "1.3.9-1"}, installed)
            self.assertRegex(said, r"(?s)libenet-dev 1.3.12 or later.*1.3.9.*python3-glad 2 or later.*0.1.30.*glad2")
            self.assertFalse(went_on)

    def test_a_glad_from_elsewhere_and_an_older_enet_will_do(self):
        said, went_on = self.run_with({"python3-glad": "0.1.30-1.1", "libenet-dev": "1.3.13+ds-1"}, glad="--merge")
        self.assertTrue(went_on)
        self.assertRegex(said, "Installing: .*libenet-dev")
        self.assertNotIn("glad", said)
