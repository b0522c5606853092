# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2030,SC2031,SC2034,SC2153,SC2154 # shared with the rest of the lab
# Flame graphs, drawn by Brendan Gregg's flamegraph.pl as Debian ships it.

fetch_flamegraph() {
	apt_open host bookworm
	private_apt download libdevel-nytprof-perl
	apt_unpack "$1"
}

need_flamegraph() {
	need perl:perl
	cached "$CACHE/flamegraph" "fetching flamegraph.pl" fetch_flamegraph
}

# draw_flamegraph NAME FOLDED: prints the picture
draw_flamegraph() {
	local title
	# flamegraph.pl escapes the frames, but not the title.
	title=$(sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g' <<<"$1 on $arch, $flavour kernel")
	# The kernel cuts a task's name at 15 bytes, even within a character.
	perl -CSA "$CACHE/flamegraph/usr/share/perl5/Devel/NYTProf/flamegraph.pl" --hash --width 900 \
		--encoding UTF-8 --title "$title" < <(iconv -c -f UTF-8 -t UTF-8 "$2")
}

# Prints the architecture of an ELF file, or "other"; nothing for any other file.
arch_of_program() (
	[[ $(od -An -tx1 -N4 "$1" | tr -d ' ') == 7f454c46 ]] || return 0
	for arch in "${ARCHES[@]}"; do
		load_arch
		[[ $(od -An -tx1 -j18 -N2 "$1" | tr -d ' ') != "$ELF_MACHINE" ]] || { echo "$arch"; return; }
	done
	echo other
)

# fit_arch_to FILE: the program chooses the architecture
fit_arch_to() {
	local found
	[[ -f $1 && -x $1 ]] || die "'$1' is not an executable file"
	found=$(arch_of_program "$1")
	[[ $found != other ]] || die "'$1' is built for none of the lab's machines: ${ARCHES[*]}"
	[[ ! $found || ${arch:-$found} == "$found" ]] || die "'$1' is built for $found, not $arch"
	arch=${arch:-$found}
}

# flamegraph CMD...: ends with the command's status
flamegraph() {
	local name=${1##*/} results=${out:-$TOP/build/flamegraph} status
	make_out_directory "$results"
	need_flamegraph
	# Without it, QEMU interrupts a program only at the targets of its branches.
	[[ $kvm ]] || icount=yes
	out=$(mktemp -d "$results/.new.XXXXXX")
	set +e
	(set -e; boot /lab/profile cpu-clock "$name" "$@")
	status=$?
	set -e
	if [[ -s $out/$name.folded ]]; then
		draw_flamegraph "$name" "$out/$name.folded" >"$out/$name.svg"
		say "flame graph: $results/$name.svg"
	fi
	find "$out" -mindepth 1 -maxdepth 1 -exec mv --backup=numbered -t "$results" -- {} +
	rmdir "$out"
	exit "$status"
}
