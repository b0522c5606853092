# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

release=$(uname -r)

# installed PACKAGE...
installed() {
	local name
	for name; do
		dpkg-query -W -f '${Package} ${Version} ${Status}\n' "$name" |
			grep ' install ok installed$' || return
	done
}

# loaded MODULE...
loaded() {
	local name
	for name; do
		grep "^$name " /proc/modules || return
	done
}

# Only the machine's own hardware could try these drivers, but the initramfs must offer them.
in_initramfs() {
	local name
	lsinitramfs "/boot/initrd.img-$release" >files || return
	for name; do
		grep "/$name\.ko$" files || return
	done
}

load() {
	modprobe --all "$@" && loaded "$@"
}

both_perfs() {
	perf --version | grep '^perf version 6\.1\.' &&
		perf-stacks --version | grep -F "perf version ${release%%-*}"
}

declares_its_libraries() {
	local library owner
	dpkg-query -W -f '${Depends}\n' perf-stacks | tee depends
	readelf -d /usr/bin/perf-stacks | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | grep . >needed ||
		return
	while read -r library; do
		owner=$(dpkg-query -S "*-linux-gnu/$library" | cut -d: -f1)
		[[ ", $(<depends)" == *", $owner (>= "* ]] || { echo "not declared: $library"; return 1; }
	done <needed
}

# perf's build leaves out, in silence, whatever it cannot find.
has_features() {
	local name
	perf-stacks version --build-options >features || return
	for name; do
		grep -E "^ *$name: \[ on +\]" features || return
	done
	grep -c 'libstdc++' needed && grep -ac l1d_dir_writes /usr/bin/perf-stacks
}

# The package has no model of the sampler, so the guest is like any other under KVM.
machine_check() {
	tar -xpf machine-check-*.tar.gz &&
		cp /usr/bin/perf-stacks machine-check/root/opt/perf/bin/perf &&
		machine-check/machine-check --without cpum_sf --report /lab/out/report.txt | tail -n 12 &&
		grep '^  passed  *branch-perf: /opt/perf/bin/perf: -b' /lab/out/report.txt
}

check "the running kernel is the package's" installed "linux-image-$release"
check "the initramfs loaded the root disk's drivers" loaded virtio_blk ext4
check "it also has those of a mainframe's disks" in_initramfs dasd_eckd_mod zfcp sd_mod
check "the modules for networks and LVM load" load virtio_net qeth_l2 dm_mod
check "perf-stacks is installed beside linux-perf" installed perf-stacks linux-perf
check "each has its own command" both_perfs
check "perf-stacks declares every library that it links" declares_its_libraries
check "it has the features that the manual names" has_features dwarf libslang libtraceevent zstd
check "machine-check passes, with the packaged perf" machine_check
ktap_done
