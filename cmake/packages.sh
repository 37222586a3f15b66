# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that Talus needs, for ./run and .ci to source.

# Without libdecor's plugin, a window on GNOME's Wayland desktop has no title bar.
BUILD_PACKAGES=(
    gcc libc6-dev cmake ninja-build make
    libcglm-dev libstb-dev libgdal-dev libenet-dev
    libpng-dev libjpeg-dev libopenexr-dev zlib1g-dev libminizip-dev
    libglfw3-dev libdecor-0-plugin-1-cairo python3-glad fonts-dejavu-core
    libegl-dev libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri
)
TEST_PACKAGES=(
    libcmocka-dev python3-numpy python3-pil python3-gdal gdal-bin
    xvfb xdotool xclip x11-xkb-utils x11-xserver-utils cpp
    admesh assimp-utils ffmpeg
    g++ git pkg-config dpkg-dev file libgl-dev
)

is_installed() {
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

# The oldest version of a package that will do, where that matters.
oldest_version() {
    case $1 in
    cmake) echo 3.21 ;;
    libenet-dev) echo 1.3.12 ;;
    libglfw3-dev) echo 3.3 ;;
    python3-glad) echo 2 ;;
    esac
}

# Ends the script if any of the packages is too old, as it is installed or else as it would be.
check_versions() {
    local package oldest version enough=true
    for package in "$@"; do
        oldest=$(oldest_version "$package")
        [ -n "$oldest" ] || continue
        if is_installed "$package"; then
            version=$(dpkg-query -W -f '${Version}' "$package")
        else
            version=$(LC_ALL=C apt-cache policy "$package" | sed -n 's/ *Candidate: \([0-9]\)/\1/p')
        fi
        if [ -z "$version" ] || dpkg --compare-versions "${version#*:}" lt "$oldest"; then
            echo "Talus needs $package $oldest or later, and this system has ${version:-none}." >&2
            [ "$package" != python3-glad ] ||
                echo "Install it with 'pipx install glad2', and have its glad on your PATH." >&2
            enough=false
        fi
    done
    $enough || { echo "Nothing was installed or built." >&2 && exit 1; }
}

install_missing() {
    if ! command -v apt-get >/dev/null; then
        cat >&2 <<TEXT
This is not Debian or Ubuntu, so nothing is installed for you. Talus needs a C11 compiler with
OpenMP, CMake 3.21, Ninja, GLFW 3.3, EGL, glad 2, cglm, stb, ENet, the DejaVu Sans Mono font and,
if you have them, GDAL, libpng, libjpeg, OpenEXR and minizip. On Debian, this step would install: $*
TEXT
        return
    fi
    local package needed=() missing=() as_root=()
    for package in "$@"; do
        # glad 2 may have come from PyPI. Version 1 has no --merge.
        [[ $package == python3-glad && $(glad --help 2>&1) == *--merge* ]] && continue
        needed+=("$package")
        is_installed "$package" || missing+=("$package")
    done
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    [ ${#missing[@]} -eq 0 ] || "${as_root[@]}" apt-get update -qq >&2
    check_versions "${needed[@]}"
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing: ${missing[*]}" >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
