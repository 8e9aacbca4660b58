# shellcheck shell=sh
# Sourced by the scripts beside it. Sets $root and $target, and defines the functions below.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
case $target in /*) ;; *) target=$PWD/$target ;; esac
# The tools run cargo from other folders, where a relative path would mean another place.
export CARGO_TARGET_DIR="$target"
# With --quiet, cargo draws its progress bar only if it is told to.
if [ -t 2 ] && [ "${TERM-}" != dumb ]; then progress=always; else progress=never; fi
progress="--config=term.progress.when='$progress'" width=--config=term.progress.width=72

# is_built BINARY: succeeds if this tool has been built before. Cargo's settings may add a platform's folder.
is_built() {
    for program in "$target/tools/$1" "$target"/*/tools/"$1"; do
        [ ! -f "$program" ] || return 0
    done
    return 1
}

# executable_in MESSAGES BINARY: prints the path that cargo's JSON messages give for a binary. Only
# cargo knows it, since its settings may add a platform.
executable_in() {
    printf '%s\n' "$1" | sed -n '/"executable":".*\/'"$2"'"/ {
        s/.*"executable":"\(.*\/'"$2"'\)".*/\1/; s/\\\(.\)/\1/g; p; q
    }'
}

# Copies cargo's messages from stdin to stdout. Once `judge-runner` is built, only the judge's last
# crate remains and a core is idle, so this function then builds the crates that most solutions use.
build_common_crates_meanwhile() {
    while read -r message; do
        printf '%s\n' "$message"
        case $message in *'"name":"judge_runner"'*)
            cargo build --release --package itertools --package proconio >/dev/null 2>&1 &
        esac
    done
    wait
}

# build BINARY…: brings these tools up to date, and sets $built to the path of the last.
build() {
    binary_flags=
    for binary; do
        is_built "$binary" || echo "building $binary, for the first time..." >&2
        binary_flags="$binary_flags --bin $binary"
    done
    reader=cat
    is_built judge || reader=build_common_crates_meanwhile
    # Selecting both tools gives their dependencies one set of features, and so one build.
    # On Linux, rustc is a twentieth faster if its allocator asks for huge pages.
    # shellcheck disable=SC2086 # the flags are separate words
    messages=$(cd "$root" && MALLOC_CONF=thp:always cargo build --quiet "$progress" "$width" \
        --profile tools --package judge --package bundler $binary_flags \
        --manifest-path tools/Cargo.toml --message-format json-render-diagnostics </dev/null | "$reader")
    # The pipe hides cargo's exit status, so its last message has to show that the build succeeded.
    case $messages in *'"success":true'*) ;; *) exit 2 ;; esac
    built=$(executable_in "$messages" "$binary")
}
