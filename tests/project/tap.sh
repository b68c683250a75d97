# shellcheck shell=bash
# What the tests of the project as a whole share: the TAP protocol, and a scratch folder.
set -u -o pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=${1:-$root/build}
scratch=$(mktemp -d)
export root build scratch XDG_CACHE_HOME=$scratch/cache LC_ALL=C.UTF-8
count=0 failures=0
trap 'rm -rf "$scratch"; echo "1..$count"; exit $((failures > 0))' EXIT

# check NAME COMMAND...: passes if the command succeeds; if not, what it printed is shown.
check() {
    local name=$1
    shift
    (set -e; "$@") >"$scratch/printed" 2>&1 </dev/null
    local status=$?
    if ((status == 0)); then
        echo "ok $((++count)) $name"
    else
        echo "not ok $((++count)) $name"
        tail -n 40 "$scratch/printed" | sed 's/^/# /'
        failures=$((failures + 1))
    fi
}

# silent COMMAND...: succeeds if the command prints nothing.
silent() {
    local printed
    printed=$("$@" 2>&1) || true
    [[ -z $printed ]] || { echo "$printed"; return 1; }
}
