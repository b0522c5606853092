# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # the lab reads these, and sets $cross
# With the model configured off, its patch leaves the driver's object code alone.

arches=(host)

DRIVER=arch/s390/kernel/perf_cpum_sf

make_headers() {
	obj=$1
	configure_kernel
	kmake prepare
}

# compile_driver SOURCE DIR: without the model's patch, then with it, off and on
compile_driver() {
	local build
	for build in without off on; do
		mkdir "$2/$build"
		cp "$1/$DRIVER"{.c,_model.h} "$2/$build"
		echo "obj-y += $build/perf_cpum_sf.o" >>"$2/Kbuild"
		echo "ccflags-y += -fmacro-prefix-map=$build/=" >>"$2/Kbuild"
	done
	echo "CFLAGS_on/perf_cpum_sf.o := -DCONFIG_S390_CPUM_SF_MODEL=1" >>"$2/Kbuild"
	GIT_CEILING_DIRECTORIES=$2 git -C "$2/without" apply -R -p4 --include=perf_cpum_sf.c \
		< <(sed -n "\|^diff --git a/$DRIVER.c |,\$p" "$TOP"/patches/7.3/cpum-sf/*-add-a-model-*)
	kmake M="$2" {without,off,on}/perf_cpum_sf.o
	for build in without off on; do
		(cd "$2/$build" && "${cross}objdump" -srd perf_cpum_sf.o >object.txt)
	done
}

prepare() (
	arch=s390x flavour=stock
	load_arch
	open_kernel
	obj=$(objects cpum-sf-headers)
	cached "$obj" "generating s390x kernel headers" make_headers
	source=$(source_tree)
	built=$(objects "cpum-sf-$(cat "$source/$DRIVER"{.c,_model.h} "$SUITE/settings.sh" | digest)")
	cached "$built" "compiling the cpum_sf driver" compile_driver "$source"
	cp -R "$built"/{without,off,on} "$1"
)
