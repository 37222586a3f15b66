# shellcheck shell=bash
# For the builds for other systems, which compile their libraries from this system's source packages.

os_fact() { (source /etc/os-release && echo "${!1}"); }

# fetch_sources FOLDER PACKAGE...: unpacks each source package as FOLDER/PACKAGE. It uses package
# lists of its own, so the system needs no deb-src lines and stays as it is.
fetch_sources() {
    local folder=$1 package missing=()
    for package in "${@:2}"; do
        [ -d "$folder/$package" ] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    mkdir -p "$folder/apt/lists/partial"
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Created-By: Packages' "Origin: $(os_fact NAME | cut -d" " -f1)" |
        sort -u >"$folder/apt/sources.list"
    local apt=(apt-get -qq -o Dir::Etc::SourceList="$folder/apt/sources.list"
        -o Dir::Etc::SourceParts=/dev/null -o Dir::State::Lists="$folder/apt/lists"
        -o Dir::Cache="$folder/apt" -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update
    for package in "${missing[@]}"; do
        echo "Fetching the source of $package" >&2
        (
            cd "$folder/apt"
            # A mirror may lack the source of a security update.
            "${apt[@]}" source --download-only --only-source "$package" &>/dev/null ||
                "${apt[@]}" source --download-only --only-source "$package/$(os_fact VERSION_CODENAME)" >/dev/null
        )
        rm -rf "$folder/apt/unpacked"
        dpkg-source -q --no-check --no-copy -x "$folder/apt/$package"_*.dsc "$folder/apt/unpacked"
        mv "$folder/apt/unpacked" "$folder/$package"
    done
}

# build_libraries SYSTEM TOOLCHAIN PACKAGE...: builds cmake/libraries into build/libraries/SYSTEM.
# Run it in the project's folder.
build_libraries() {
    local prefix=$PWD/build/libraries/$1
    install_missing dpkg-dev
    fetch_sources "$PWD/build/sources" zlib libpng1.6 openexr "${@:3}"
    cmake -S cmake/libraries -B "$prefix/build" -G Ninja --log-level=WARNING --toolchain "$2" \
        -DCMAKE_BUILD_TYPE=Release -DSOURCES="$PWD/build/sources" --install-prefix "$prefix" >/dev/null
    cmake --build "$prefix/build" -- --quiet
    cmake --install "$prefix/build" >/dev/null
}
