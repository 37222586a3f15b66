"""Builds a copy of the source, installs and packages it, removes the copy, and uses what is left."""
import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest

from harness import NO_DISPLAY, ROOT, read_picture, start_xvfb

FETCHING = """cmake_minimum_required(VERSION 3.21)
project(user CXX)
include(FetchContent)
FetchContent_Declare(talus GIT_REPOSITORY {url} GIT_TAG main)
FetchContent_MakeAvailable(talus)
add_executable(user user.cpp)
target_link_libraries(user PRIVATE talus::talus)
"""
USER = """#include <talus/talus.h>
#include <cstdio>
int main() {
    const float heights[] = {0, 2, 4, 6};
    talus_terrain_desc desc{};
    desc.width = desc.height = 2;
    desc.heights = heights;
    talus_terrain *terrain = talus_terrain_create(&desc, nullptr);
    std::printf("%g ", talus_terrain_height(terrain, 0, 0));
    talus_terrain_destroy(terrain);
    talus_load_desc file{};
    file.path = "dem.tif";
    talus_error error;
    std::puts(talus_terrain_load(&file, &error) ? "loaded" : error.message);
}
"""


def run(*command, env=NO_DISPLAY):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(source, folder, *settings):
    run("cmake", "-S", source, "-B", folder, "-G", "Ninja", *settings)
    run("cmake", "--build", folder)


class Install(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.addClassCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        cls.prefix = pathlib.Path("my prefix").absolute()
        shutil.copytree(ROOT, "source", ignore=shutil.ignore_patterns(".git", "build*", "CMakeFiles"))
        git = "git", "-C", "source", "-c", "user.name=Test", "-c", "user.email=test@example.org"
        for step in ("init", "-b", "main"), ("add", "."), ("commit", "--no-gpg-sign", "-m", "Copy"), ("clone", "--bare", ".", "../talus.git"):
            run(*git, *step)
        build("source", "built", "-DTALUS_TESTS=OFF")
        run("cmake", "--install", "built", "--prefix", cls.prefix)
        run("cpack", "--config", "built/CPackConfig.cmake", "-B", "packages")
        shutil.rmtree("source")
        shutil.rmtree("built")
        pathlib.Path("user.cpp").write_text(USER)
        cls.library = next(cls.prefix.rglob("libtalus.so"))

    def test_the_program_needs_neither_source_nor_build(self):
        sample = self.prefix / "share/talus/valley.raw"
        run(self.prefix / "bin/talus", sample, "--headless", "--size", "400x300", "-c", "overlay on; screenshot a.png")
        self.assertGreater(read_picture("a.png").std(), 20)
        self.assertTrue((self.prefix / "share/man/man1/talus.1").exists())

    def test_the_library_exports_its_headers_and_nothing_else(self):
        names = {line.split()[-1] for line in run("nm", "-D", "--defined-only", self.library).splitlines()}
        headers = "".join(path.read_text() for path in (self.prefix / "include/talus").iterdir())
        self.assertEqual([name for name in names if not name.startswith("talus_") or name + "(" not in headers], [])
        self.assertEqual(len(names), headers.count("\nTALUS_API "))
        self.assertNotRegex(run("objdump", "-p", self.library), "NEEDED.*(GL|glfw|gdal|enet)")

    def test_the_examples_find_the_package_and_run(self):
        build(self.prefix / "share/doc/talus/doc/examples", "examples", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertRegex(run("examples/survey"), r"survey.stl has \d{3,} triangles")
        self.assertRegex(run("examples/flyover", 3, env=start_xvfb(self.addCleanup)), r"\d{4,} triangles")

    def test_pkg_config_serves_cpp_from_the_tarball(self):
        shutil.unpack_archive(next(pathlib.Path("packages").glob("*.tar.gz")), "unpacked")
        folder = next(pathlib.Path("unpacked").absolute().rglob("pkgconfig"))
        flags = run("pkg-config", "--cflags", "--libs", "talus", env=NO_DISPLAY | {"PKG_CONFIG_PATH": str(folder)}).split()
        run("c++", "-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "user.cpp", "-o", "user", *flags)
        self.assertRegex(run("./user", env={"LD_LIBRARY_PATH": str(folder.parent)}), "^3 dem.tif")

    def test_the_deb_names_what_it_needs(self):
        deb = next(pathlib.Path("packages").glob("*.deb"))
        needs = run("dpkg-deb", "--field", deb, "Depends", "Recommends")
        for package in "libc6", "libglfw3", "libenet7", "libgomp1", "libegl1", "libgl1-mesa-dri", "libgdal":
            self.assertIn(package, needs)
        self.assertIn("./usr/bin/talus", run("dpkg-deb", "--contents", deb))

    def test_fetch_content_builds_the_library_alone(self):
        pathlib.Path("CMakeLists.txt").write_text(FETCHING.format(url=pathlib.Path("talus.git").absolute().as_uri()))
        pathlib.Path("dem.tif").write_bytes(b"II*\0" + bytes(99))
        build(".", "fetched", "-DTALUS_GDAL=OFF", "-DCMAKE_BUILD_TYPE=Debug")
        self.assertRegex(run("fetched/user"), "^3 dem.tif.*GDAL")
        self.assertNotRegex(pathlib.Path("fetched/CMakeCache.txt").read_text(), "glfw3|GLAD|EGL_|OPENGL|PYTHON|Python")
