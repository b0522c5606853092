# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The s390 code scanner against .eh_frame, in over 350 of Debian's binaries.
# SCAN_DEBIAN_LISTS=studied leaves the held-out ones unseen.

arches=(host)
tier=all
options=(--timeout 7200)

# extract_binary PACKAGE FILE DIR: FILE is the end of the path of one ELF file in the fetched package
extract_binary() {
	local root=$APT/$1 found
	[[ -d $root ]] || dpkg-deb -x "$APT/archives/$1"_*.deb "$root"
	mapfile -t found < <(find "$root" -xtype f -path "*/$2" \
		-exec cmp -s -n 4 {} /bin/sh \; -exec realpath {} + | sort -u)
	((${#found[@]} == 1)) || die "$1 has ${#found[@]} files named $2"
	cp "${found[0]}" "$3/${2##*/}"
}

# fetch_binaries LIST DIR
fetch_binaries() {
	local package file packages
	apt_open s390x bookworm
	mapfile -t packages < <(awk '/^[^#]/ { print $1 }' "$1")
	private_apt download "${packages[@]}"
	while read -r package file; do
		extract_binary "$package" "$file" "$2"
	done < <(grep '^[^#]' "$1")
}

prepare() {
	local list dir
	need gcc:gcc make:make /usr/include/elfutils/libdw.h:libdw-dev
	make -s -C "$TOP/tools/scancheck" CC=gcc O="$1"
	mkdir "$1/binaries"
	for list in ${SCAN_DEBIAN_LISTS:-studied held-out}; do
		dir=$CACHE/scan-debian/$list-$(digest <"$SUITE/$list")
		cached "$dir" "fetching the $list s390x binaries" fetch_binaries "$SUITE/$list"
		ln -s "$dir" "$1/binaries/$list"
	done
}
