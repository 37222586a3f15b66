# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that Talus needs, for ./run and .ci to source.

BUILD_PACKAGES=(
    gcc libc6-dev cmake ninja-build make
    libcglm-dev libstb-dev libgdal-dev libenet-dev
    libpng-dev libjpeg-dev libopenexr-dev
    libglfw3-dev python3-glad fonts-dejavu-core
    libegl-dev libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri
)
TEST_PACKAGES=(
    libcmocka-dev python3-numpy python3-pil python3-gdal gdal-bin
    xvfb xdotool xclip x11-xkb-utils x11-xserver-utils cpp
    admesh assimp-utils
    g++ git pkg-config dpkg-dev file libgl-dev
)

install_missing() {
    if ! command -v apt-get >/dev/null; then
        cat >&2 <<TEXT
This is not Debian or Ubuntu, so nothing is installed for you. Talus needs a C11 compiler with
OpenMP, CMake 3.21, Ninja, GLFW 3.3, EGL, glad 2, cglm, stb, ENet, the DejaVu Sans Mono font and,
if you have them, GDAL, libpng, libjpeg and OpenEXR. On Debian, this step would install: $*
TEXT
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing: ${missing[*]}" >&2
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
