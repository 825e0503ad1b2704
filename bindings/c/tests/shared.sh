# shellcheck shell=bash
# What the checks of C and C# share. It sets $root, and $work, a folder outside the checkout.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

need() {
    for tool; do
        command -v "$tool" >/dev/null || { echo "$0: install $tool, and put it on PATH" >&2; exit 1; }
    done
}

# Prints a page's fenced blocks of one language.
blocks() { awk -v fence="\`\`\`$2" '/^```/ { inside = ($0 == fence); next } inside' "$root/docs/$1"; }

# Writes each of a page's scripts to the path in its first row.
scripts() { blocks "$1" wag | awk '/^\/\/ .*\.wag$/ { file = $2 } { print > file }'; }

build_story() { chinwag build "$@" >"$work/log" 2>&1 || { cat "$work/log"; exit 1; }; }

[[ -n ${CHINWAG_BUILT:-} ]] || cargo build --quiet --manifest-path "$root/Cargo.toml" -p chinwag-cli -p chinwag-conformance
export CHINWAG_BUILT=1 PATH=${CARGO_TARGET_DIR:-$root/target}/debug:$PATH

mkdir "$work/built"
build_story "$root/bindings/c/tests/story" -o "$work/built/forge.wagc"
build_story "$root/bindings/c/tests/story" --modules -o "$work/built/modules"
build_story "$root/examples/ferry" -o "$work/built/ferry.wagc"
