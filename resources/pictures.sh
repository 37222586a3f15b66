#!/usr/bin/env bash
# Makes the README's pictures, its film and the shore in doc/, from generated terrain. It needs ffmpeg.
#
#     resources/pictures.sh [figure] [valley] [split] [shore] [flight]     # all by default
#
# TALUS names the program, if it is not the one that ./run builds.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
talus=$(realpath "${TALUS:-$root/build/release/talus}")
lake=$root/resources/flight.talus
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

still() { # NAME SIZE ARGUMENT...
    "$talus" --headless --size "$2" "${@:3}" -c "screenshot still.png"
    ffmpeg -v error -y -i still.png -pix_fmt yuvj444p -q:v 4 "$root/doc/$1.jpg"
}

# An animated WebP plays within a web page, as a GIF does, at a fraction of the size.
flight() {
    "$talus" --headless --size 640x360 "$lake" -c "record frames fps=20"
    ffmpeg -v error -y -framerate 20 -i frames/frame-%05d.png \
        -c:v libwebp -quality 40 -compression_level 6 -loop 0 "$root/doc/flight.webp"
}

[ $# -gt 0 ] || set -- figure valley split shore flight
for name in "$@"; do
    case $name in
    figure) still figure 1600x760 "$root/resources/figure.talus" ;;
    valley) still valley 1280x720 "$lake" -c "fov 50; camera 1000 -1750 530 -20 2" ;;
    # The labels show a frame's times, and the first two frames also upload the maps and the mesh.
    split) still split 1280x720 "$lake" -c "sprite clear; antialias off; view split" \
        -c "fov 50; camera 500 -4500 1200 -5 -7; screenshot first.png; screenshot second.png" ;;
    shore) still shore 1280x600 "$lake" -c "fov 50; walk on; camera 992 -1300 0 -14 -5" ;;
    flight) flight ;;
    *) echo "there is no picture '$name'" >&2 && exit 2 ;;
    esac
done
