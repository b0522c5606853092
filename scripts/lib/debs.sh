# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2030,SC2031,SC2034,SC2154 # shared with the rest of the lab
# "lab package": Debian packages of the patched kernel and of its perf, for a real machine.

# What perf is built with, beyond the libraries of the lab's guests
PERF_LIBRARIES=(libiberty-dev liblzma-dev libnuma-dev libslang2-dev)
# Debian's linux-perf owns /usr/bin/perf, and perf's directories in /usr/lib and /usr/share.
PERF_PREFIX=/usr/lib/perf-stacks

use_package_config() {
	base_fragments=package/ base_config=alldefconfig
}

# The time makes a newer build an upgrade, and "~" puts a release candidate before its release.
deb_version() {
	echo "$(make -s -C "$src" kernelversion | tr - '~')-$(date -u +%Y%m%d.%H%M%S)"
}

deb_maintainer() {
	echo "${DEBFULLNAME:-lab} <${DEBEMAIL:-lab@localhost}>"
}

# deb_once NAME CMD... <STATE: copy out the package that "CMD... DIR" makes from this state
deb_once() {
	local dir deb
	dir=$CACHE/debs/$1-$version-$arch-$(digest "$("${cross}gcc" --version)" "$(deb_maintainer)" \
		"$(<"$TOP/scripts/lib/debs.sh")")
	cached "$dir" "building the $1 package of Linux $version for $arch" "${@:2}"
	deb=$(basename "$dir"/*.deb)
	cp "$dir/$deb" "$out" || die "could not copy $dir/$deb to $out"
	echo "$out/$deb"
}

build_kernel_deb() {
	mkdir -p "$obj"
	configure_kernel
	rm -f "$obj"/../*.{deb,buildinfo,changes}
	# The headers' package would need a second set of the target's libraries.
	export DEB_BUILD_PROFILES="pkg.linux-upstream.nokernelheaders pkg.linux-upstream.nokerneldbg"
	# dpkg would look for the build's tools among the target's packages.
	resumable "$obj" kmake DPKG_FLAGS=--no-check-builddeps KDEB_PKGVERSION="$(deb_version)" \
		KDEB_CHANGELOG_DIST=unstable bindeb-pkg
	mv "$obj/../linux-image-$(<"$obj/include/config/kernel.release")"_*.deb "$1"
}

kernel_deb() (
	use_package_config
	open_kernel
	need dpkg-buildpackage:dpkg-dev dh_builddeb:debhelper depmod:kmod cpio:cpio
	# Kbuild writes its packages beside the directory of the objects.
	obj=$(objects "package${variant:+-$variant}")/kernel
	{ wanted_options; kernel_source_state; } | deb_once kernel build_kernel_deb
)

# Each library's package says which of its versions has which symbols. dpkg-shlibdeps reads that.
fetch_library_versions() {
	local deb file
	apt_open "$DEBARCH" bookworm
	private_apt install --download-only "${GUEST_PACKAGES[@]}"
	for deb in "$APT"/archives/*.deb; do
		rm -rf "$APT/control"
		dpkg-deb --control "$deb" "$APT/control"
		for file in shlibs symbols; do
			[[ ! -e $APT/control/$file ]] || cat "$APT/control/$file" >>"$1/$file"
		done
	done
}

# library_dependencies PROGRAM: prints its Depends field
library_dependencies() (
	local root
	root=$(sysroot)
	# It insists on a source package around it.
	mkdir -p "$obj/debian"
	cd "$obj" || return
	: >debian/control
	DEB_HOST_ARCH=$DEBARCH dpkg-shlibdeps -S"$root" -O "$1" | sed 's/^shlibs:Depends=//' | grep .
)

write_perf_control() {
	local depends
	depends=$(library_dependencies "$1$PERF_PREFIX/bin/perf")
	cat >"$1/DEBIAN/control" <<-EOF
		Package: perf-stacks
		Version: $(deb_version)
		Architecture: $DEBARCH
		Maintainer: $(deb_maintainer)
		Installed-Size: $(du -sk "$1" | cut -f1)
		Depends: $depends
		Section: devel
		Priority: optional
		Description: perf from Linux $version, with the perf-stacks patches
		 The command is perf-stacks, so this can be installed beside linux-perf.
	EOF
}

build_perf_deb() {
	local stage=$obj/stage
	umask 022
	rm -rf "$stage"
	resumable "$obj" perf_make O="$obj" prefix="$PERF_PREFIX" DESTDIR="$stage" \
		CXX="${cross}g++" install-tools
	rm -f "$stage$PERF_PREFIX/bin/trace"
	"${cross}strip" "$stage$PERF_PREFIX/bin/perf"
	mkdir -p "$stage"/{DEBIAN,usr/bin}
	ln -sr "$stage$PERF_PREFIX/bin/perf" "$stage/usr/bin/perf-stacks"
	install -Dm 644 "$src/COPYING" "$stage/usr/share/doc/perf-stacks/copyright"
	write_perf_control "$stage"
	dpkg-deb --root-owner-group --build "$stage" "$1"
}

perf_deb() (
	local root
	GUEST_PACKAGES+=("${PERF_LIBRARIES[@]}")
	open_kernel
	need pkg-config:pkg-config dpkg-shlibdeps:dpkg-dev python3-config:python3-dev \
		"${cross}g++:g++-$TRIPLET"
	guest_cross >/dev/null
	root=$(sysroot)
	cached "$root/DEBIAN" "fetching the versions of Debian's $DEBARCH libraries" \
		fetch_library_versions
	obj=$(objects package-perf)
	perf_source_state | deb_once perf build_perf_deb
)

# Writes both packages to $out, and prints their paths.
make_debs() {
	[[ $flavour == patched ]] || die "the packages have our patches, so this cannot go with --stock"
	[[ ! $tree$image && $build == yes ]] ||
		die "the packages are built from the lab's source," \
			"so this cannot go with --kernel, --tree or --no-build"
	[[ $variant != debian ]] ||
		die "for Debian's configuration, patch Debian's own source package; see docs/backports.md"
	[[ -e $TOP/scripts/config/package/$arch.config ]] ||
		die "there is no package configuration for $arch; there is one for: ${ARCHES[*]}"
	out=$(realpath -m -- "${out:-$TOP/build/packages}")
	make_out_directory "$out"
	long_build kernel_deb
	long_build perf_deb
}
