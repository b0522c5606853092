# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153,SC2154 # the rest of the lab shares these
# What a guest can be given. "make_PART DIR" builds PART and installs it into DIR.

PARTS=(selftests stackcheck perf perf-stock modules lua)

make_kernel() {
	update_kernel
	cp "$obj/$IMAGE" "$1/image"
}

# cross_make ARG...: make, for programs that link against the guest's libraries
cross_make() {
	local root
	root=$(sysroot)
	PKG_CONFIG_SYSROOT_DIR=$root \
		PKG_CONFIG_LIBDIR=$root/usr/lib/$TRIPLET/pkgconfig:$root/usr/share/pkgconfig \
		make -j"$JOBS" PKG_CONFIG=pkg-config CROSS_COMPILE="$(guest_cross)" "$@"
}

make_modules() {
	local out
	update_kernel
	out=$obj/.lab-modules
	# Before 6.13 an external build writes beside its source, and a backport adapts that source.
	mkdir -p "$out"
	(cd "$TOP" && rsync -rcR Kbuild scripts/suites/*/*/module "$out")
	(cd "$src" && rsync -cR --ignore-missing-args kernel/events/sw_branch{/*.h,_test.c} "$out")
	logged "building our $version modules for $arch" kmake M="$out" modules
	sed 's/\.k\?o$/.ko/' "$out/modules.order" | (cd "$out" && xargs -r cp -t "$1")
}

# perf_make ARG...: make, in perf's source, without what a cross build cannot have
perf_make() {
	# To 6.1, BUILD_BPF_SKEL means yes whatever its value.
	local bpf=(NO_LIBBPF=1)
	[[ $version != 7.3 ]] || bpf=(BUILD_BPF_SKEL=0)
	cross_make -C "$src/tools/perf" -f Makefile.perf ARCH="$KARCH" WERROR=0 NO_RUST=1 \
		NO_LIBPYTHON=1 NO_LIBLLVM=1 NO_CAPSTONE=1 NO_JVMTI=1 NO_SHELLCHECK=1 "${bpf[@]}" "$@"
}

compile_perf() {
	resumable "$out" perf_make O="$out" prefix="/opt/$part" DESTDIR="$out/installed" \
		NO_JEVENTS=1 NO_SLANG=1 DEBUG=1 EXTRA_CFLAGS=-Og install-bin
}

perf_source_state() {
	git -C "$src" rev-parse HEAD:tools/{perf,lib,include,build}
}

make_perf() {
	local flavour=patched out state
	[[ $part == perf-stock ]] && flavour=stock
	need pkg-config:pkg-config
	open_kernel
	guest_cross >/dev/null
	out=$(objects "$part")
	state=$([[ $tree ]] || perf_source_state)
	if [[ $tree || $state != "$(cat "$out/.lab-built" 2>/dev/null)" ]]; then
		rm -f "$out/.lab-built"
		logged "building $part $version for $arch" compile_perf
		echo "$state" >"$out/.lab-built"
	fi
	cp -a "$out/installed/opt/$part/." "$1"
	rm -f "$1/bin/trace"
	"${cross}strip" --strip-debug "$1/bin/perf"
}

# install_uapi DIR: of what "make headers" would put there, only this is newer than the guest's
install_uapi() {
	install -CDm 644 "$src/include/uapi/linux/perf_event.h" "$1/linux/perf_event.h"
}

make_selftests() {
	local src targets out prefix
	need make:make rsync:rsync
	prefix=$(guest_cross)
	src=$(source_tree)
	out=$(objects selftests)
	targets=$(cd "$src/tools/testing/selftests" && dirname perf_events/*/Makefile | xargs)
	install_uapi "$out/usr/include"
	logged "building the $version selftests for $arch" resumable "$out" \
		make -C "$src/tools/testing/selftests" -j"$JOBS" O="$out" ARCH="$KARCH" \
		CROSS_COMPILE="$prefix" TARGETS="$targets" FORCE_TARGETS=1 \
		KHDR_INCLUDES="-I$out/usr/include" USERCFLAGS=-Werror INSTALL_PATH="$1" install
}

make_stackcheck() {
	local out prefix
	need make:make pkg-config:pkg-config rsync:rsync
	prefix=$(guest_cross)
	out=$(objects stackcheck)
	mkdir -p "$out" "$1/bin"
	# Checkouts share the objects, so make has to see a change of content as a newer file.
	rsync -rc --delete "$TOP/tools/stackcheck/" "$out/src"
	logged "building stackcheck for $arch" resumable "$out" \
		cross_make -C "$out/src" O="$out/obj" CC="${prefix}gcc"
	cp "$out/obj/stackcheck" "$1/bin"
}

compile_lua() {
	apt_open host bookworm/source
	private_apt source --download-only lua5.4
	tar -C "$1" -xf "$APT"/archives/*.orig.tar.gz --strip-components=1
	make -C "$1/src" -j"$JOBS" lua CC="$(guest_cross)gcc" AR="${cross}ar rcu" RANLIB=true \
		SYSCFLAGS="-DLUA_USE_POSIX $FRAME_CFLAGS"
}

# A real program that is not ours, built the way a distribution would for frame walking.
make_lua() {
	need make:make
	guest_cross >/dev/null
	cached "$(objects lua)" "building Debian's Lua 5.4 source for $arch" compile_lua
	install -D "$(objects lua)/src/lua" "$1/bin/lua"
}

publish() {
	rm -rf "$2"
	mv "$1" "$2"
}

build_and_publish() {
	rm -rf "$product.new"
	mkdir -p "$product.new"
	"make_${part%-stock}" "$product.new"
	locked products publish "$product.new" "$product"
}

# get_part PART [DIR]: bring PART up to date, and copy it to DIR
get_part() {
	local part=$1 product
	product=$(objects "$part").product
	case $part in
	kernel | modules) product=$(objects "$part-$flavour${variant:+-$variant}").product ;;&
	kernel | modules | perf*) [[ $build == no ]] || long_build build_and_publish ;;
	*) locked "$part-$arch" build_and_publish ;;
	esac
	[[ -d $product ]] || die "--no-build, but no $part has been built for $arch"
	[[ ! ${2:-} ]] || locked products cp -a "$product" "$2"
}

# Everything that a boot with these options needs. "lab test" asks once for every suite.
build_all() {
	local name emulator mark
	require_kvm_to_fit
	find_qemu
	for name in kernel "${parts[@]}"; do
		mark=${built:-/nonexistent}/$(digest "$name" "$version" "$arch" "$flavour" "$variant" </dev/null)
		[[ -e $mark || ($name == kernel && $image) ]] && continue
		get_part "$name"
		[[ ! ${built:-} ]] || touch "$mark"
	done
	root_image >/dev/null
}

need_stackcheck_libraries() {
	need gcc:gcc /usr/include/gelf.h:libelf-dev /usr/include/elfutils/libdwfl.h:libdw-dev \
		/usr/include/zlib.h:zlib1g-dev /usr/include/Zydis/Zydis.h:libzydis-dev \
		/usr/include/capstone/capstone.h:libcapstone-dev
}
