#!/usr/bin/env bash
# Sourced by the scripts that build a package: where they work, and what every package holds.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
umask 022
# The caller's DESTDIR, PREFIX and the like are meant for "make install".
unset MAKEFLAGS DESTDIR PREFIX BASH_COMPLETIONS ZSH_COMPLETIONS

export version packages=build/packages
version=$(scripts/version)
mkdir -p "$packages"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A field of the last commit, or nothing in a tree that git does not keep.
last_commit() {
  [ ! -e .git ] || git log -1 --format="$1" 2>/dev/null || true
}

# One commit gives the same bytes every time.
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(last_commit %ct)}
export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(date +%s)}

install_manual() {
  packaging/check-copyright
  install -D -m 644 -t "$1" README.md CHANGELOG.md packaging/copyright
  find docs -type f ! -name '.*' -exec install -D -m 644 {} "$1/{}" ';'
}
