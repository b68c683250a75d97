# shellcheck shell=sh disable=SC2034
# The Debian and Ubuntu packages that ./run and .ci/run need, and how they get them.

build_packages="gcc g++ meson ninja-build pkg-config libglib2.0-dev libgtk-4-dev libadwaita-1-dev
libgtksourceview-5-dev libxml2-dev libxml2-utils libjson-glib-dev libarchive-dev libgraphviz-dev
gettext zlib1g-dev libgmp-dev libpng-dev libcadical-dev adwaita-icon-theme librsvg2-common fonts-cantarell
desktop-file-utils shared-mime-info gtk-update-icon-cache"
test_packages="xvfb xauth xdotool libxtst-dev locales minizinc poppler-utils appstream mandoc bash-completion"

need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "Solvarium needs your system's equivalents of these Debian packages:"
        echo "$1"
        return
    fi
    missing=
    for package in $1; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing:$missing"
    as_root=sudo
    [ "$(id -u)" -ne 0 ] || as_root=
    $as_root apt-get update -qq
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}
