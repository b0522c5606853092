# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the lab
# The Debian recipe of docs/backports.md, in Debian's source package: every featureset still applies.
arches=(host)
versions=(6.12 6.1)
tier=all
options=(--timeout 1800)

fetch_source_package() {
	apt_open host "${KERNEL_SUITE[$version]}/source"
	private_apt source --only-source --download-only linux
	mv "$APT"/archives/*.orig.tar.xz "$1/orig.tar.xz"
	tar -C "$1" -xf "$APT"/archives/*.debian.tar.xz
}

# unpack_patched_files PACKAGE PATHS DIR: the other 80,000 files would only cost time
unpack_patched_files() {
	python3 "$SUITE/unpack.py" "$1/orig.tar.xz" "$3/linux" <"$2"
}

prepare() {
	local package=$CACHE/debian-source/$version files
	need quilt:quilt make:make xz:xz-utils dpkg-parsechangelog:dpkg-dev
	cached "$package" "fetching Debian's source package of Linux $version (150 MB)" \
		fetch_source_package
	GIT_AUTHOR_NAME=Submitter GIT_AUTHOR_EMAIL=submitter@example.org \
		"$TOP/scripts/series" format "$version" -o "$1/queue" >/dev/null
	find "$package"/debian/patches* "$1/queue" -type f \
		-exec sed -En 's,^((\+\+\+|---) [^/[:space:]]+/|(rename|copy) from )([^[:space:]]+).*,\4,p' {} + |
		sort -u >"$1/paths"
	files=$package-$(digest "$(head -n 1 "$package/debian/changelog")" <"$1/paths")
	cached "$files" "unpacking Linux $version" unpack_patched_files "$package" "$1/paths"
	cp -R "$files/linux" "$1"
	cp -R "$package/debian" "$1/linux"
}
