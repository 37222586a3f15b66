# shellcheck shell=bash disable=SC2034
# The build for the browser, for ./run and .ci/web to source after packages.sh and cross.sh.

# The -dev packages give only headers.
WEB_PACKAGES=(emscripten cmake ninja-build python3-glad fonts-dejavu-core
    libcglm-dev libstb-dev libopenexr-dev)

# install_from_npm FOLDER PACKAGE@VERSION
install_from_npm() {
    [ ! -e "$1/$2" ] || return 0
    command -v npm >/dev/null || install_missing npm
    npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$1" "$2"
    touch "$1/$2"
}

# build_site [CMAKE_OPTION]...: compiles in build/wasm, and puts the site in build/web.
# Run it in the project's folder.
build_site() {
    install_missing "${WEB_PACKAGES[@]}"
    install_from_npm build/npm geotiff@3.0.5
    build_libraries web "$PWD/cmake/emscripten.cmake"
    cmake --preset web --log-level=WARNING "$@" >/dev/null
    cmake --build --preset web
}
