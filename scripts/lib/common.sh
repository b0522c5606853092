# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Messages, the cache, and steps that are safe to interrupt.

set -euo pipefail
shopt -s inherit_errexit nullglob

TOP=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
CACHE=$(realpath -m "${LAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/perf-stacks}")
JOBS=${LAB_JOBS:-$(nproc)}
PATH=$PATH:/usr/sbin:/sbin
export TOP CACHE JOBS

# The calling make's flags and variables mean something else to Kbuild.
unset MAKEFLAGS MAKELEVEL MFLAGS

say() {
	printf 'lab: %s\n' "$*" >&2
}

die() {
	say "$*"
	exit 125
}

# Kbuild cannot work below a directory whose name make would split.
require_plain_path() {
	[[ $2 != *[[:space:]:,]* ]] || die "$1 must not contain a space, colon or comma: $2"
}
require_plain_path "the cache's path (LAB_CACHE)" "$CACHE"

# digest WORD...: a short name for these words and standard input
digest() {
	{ printf '%s\n' "$@"; cat; } | sha256sum | cut -c1-12
}

# locked NAME CMD...: run CMD while no other lab holds NAME
locked() {
	local name=$1
	shift
	mkdir -p "$CACHE/locks"
	(
		flock -n 9 || { say "waiting for another lab ($name)"; flock 9; }
		"$@"
	) 9>"$CACHE/locks/${name//\//-}"
}

# logged WHAT CMD...: run a long step with its output in a log, showing progress
logged() {
	local what=$1 log status start=$SECONDS ticker
	shift
	mkdir -p "$CACHE/logs"
	log=${what//[^[:alnum:].]/-}
	log=$CACHE/logs/${log:0:200}.log
	say "$what"
	: >"$log"
	(
		shown=$SECONDS
		while sleep 1 && kill -0 $$ 2>/dev/null; do
			((SECONDS - shown >= 30)) || continue
			shown=$SECONDS
			say "  $((SECONDS - start)) s: $(tail -n 1 "$log" | cut -c1-70)"
		done
	) >/dev/null 9>&- &
	ticker=$!
	# Not "|| status=$?": that would turn errexit off inside CMD.
	set +e
	(set -e; "$@") >>"$log" 2>&1 </dev/null
	status=$?
	set -e
	kill "$ticker"
	((status == 0)) && return
	tail -n 30 "$log" >&2
	die "$what failed; the log is $log"
}

# cached DIR WHAT CMD...: fill DIR by "CMD... DIR", unless that was done to the end before
cached() {
	[[ -e $1/.complete ]] || locked "${1#"$CACHE"/}" fill "$@"
}

fill() {
	local dir=$1 what=$2
	shift 2
	[[ -e $dir/.complete ]] && return
	rm -rf "$dir"
	mkdir -p "$dir"
	logged "$what" "$@" "$dir"
	touch "$dir/.complete"
}
