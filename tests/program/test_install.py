"""Builds a copy of the source, installs and packages it, removes the copy, and uses what is left."""
import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import unittest

from harness import NO_DISPLAY, ROOT, read_image, start_xvfb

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
MANUAL = """#include <talus/talus.h>
#include <stdio.h>
#define draw(positions, vertices, indices, triangles) printf("%zu triangles", triangles)
int main(int count, char **arguments) {
    const char *path = arguments[1];
    EXAMPLE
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
        build("source", "built", "-DTALUS_TESTS=OFF", "-DCMAKE_BUILD_TYPE=Debug")
        run("cmake", "--install", "built", "--prefix", cls.prefix)
        run("cpack", "--config", "built/CPackConfig.cmake", "-B", "packages")
        shutil.rmtree("source")
        shutil.rmtree("built")
        pathlib.Path("user.cpp").write_text(USER)
        cls.library = next(cls.prefix.rglob("libtalus.so"))

    def test_the_program_needs_neither_source_nor_build(self):
        sample = self.prefix / "share/talus/valley.raw"
        run(self.prefix / "bin/talus", sample, "--headless", "--size", "400x300", "-c", "overlay on; screenshot a.png")
        self.assertGreater(read_image("a.png").std(), 20)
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
        build(".", "fetched", "-DTALUS_GDAL=OFF", "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        self.assertRegex(run("fetched/user"), "^3 dem.tif.*GDAL")
        self.assertNotRegex(pathlib.Path("fetched/CMakeCache.txt").read_text(), "glfw3|GLAD|CGLM|EGL_|OPENGL|PYTHON|Python")
        commands = json.loads(pathlib.Path("fetched/compile_commands.json").read_text())
        user = next(entry["command"] for entry in commands if entry["file"].endswith("user.cpp"))
        (headers,) = re.findall(r"-I(\S+)", user)
        self.assertEqual(sorted(path.name for path in pathlib.Path(headers).rglob("*")),
                         sorted(path.name for path in (self.prefix / "include").rglob("*")))

    def test_the_static_library_links_by_cmake_and_by_pkg_config(self):
        prefix = pathlib.Path("static").absolute()
        run("git", "clone", "talus.git", "clone")
        build("clone", "built-static", "-DTALUS_STATIC=ON", "-DTALUS_PROGRAM=OFF", "-DTALUS_TESTS=OFF", "-DCMAKE_BUILD_TYPE=Debug")
        run("cmake", "--install", "built-static", "--prefix", prefix)
        shutil.rmtree("built-static")
        build(prefix / "share/doc/talus/doc/examples", "static-examples", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertRegex(run("static-examples/survey"), r"survey.stl has \d{3,} triangles")
        self.assertNotIn("libtalus", run("objdump", "-p", "static-examples/survey"))
        flags = run("pkg-config", "--cflags", "--libs", "talus", env=NO_DISPLAY | {"PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig")))})
        run("c++", "user.cpp", "-o", "static-user", *flags.split())
        self.assertRegex(run("./static-user"), "^3 dem.tif")

    def test_the_manuals_example_meshes_a_file_and_names_a_missing_one(self):
        example = re.search(r"```c\n#include <talus/talus.h>\n(.*?)```", (ROOT / "doc/library.md").read_text(), re.S)[1]
        pathlib.Path("manual.c").write_text(MANUAL.replace("EXAMPLE", example.replace('"dem.tif"', "path")))
        run("cc", "manual.c", "-o", "manual", f"-I{self.prefix}/include", self.library, f"-Wl,-rpath,{self.library.parent}")
        self.assertRegex(run("./manual", self.prefix / "share/talus/valley.raw"), r"^\d{3,} triangles")
        failed = subprocess.run(["./manual", "missing.tif"], capture_output=True, text=True)
        self.assertEqual((failed.returncode, failed.stderr), (1, "missing.tif: No such file or directory\n"))
