# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2016
source "$KTAP_HELPERS"
# shellcheck source=scripts/suites/tools/lab/ends.sh
source ends.sh

lab=$TOP/scripts/lab
arch=${LAB_ARCHES%% *}

# refused REGEX ARG...
refused() {
	check "lab ${*:2}" ends 125 "$1" "$lab" "${@:2}"
}

mkdir one two loop
touch one/prog two/prog image
ln -s . loop/self
mkfifo pipe

refused 'expected a command' fly
refused 'needs a command' run
refused 'needs a command' flamegraph
refused "unexpected argument 'more'" shell more
refused 'unknown option --absent' run --absent true
refused 'needs a value' run --in
refused 'needs a value' run -k '' true
refused "not '2x'" run --cpus 2x true
refused "no architecture 'vax'" run -a vax true
refused "no architecture 'vax'" test -a vax
refused "no kernel version '2.6'" run -k 2.6 --kernel image true
refused 'absent.config' run --variant absent true
refused 'there is no' run --variant ../config/debug true
refused "no 'absent'" run --with absent true
refused 'not the name of a Debian package' run --package 'jq;reboot' true
refused 'not the name of a Debian package' run --package jq,,bc true
refused 'not the name of a Debian package' run --package bash- true
refused 'missing: absent-gcc' build --cross absent-
refused 'missing: absent-qemu' run --qemu absent-qemu true
refused 'is not a file' run --kernel one true
refused 'is not a file' run --initrd one true
refused 'cannot go with --stock' package --stock
refused 'cannot go with --kernel' package --kernel image
refused "Debian's own source package" package --variant debian
refused 'no package configuration for arm64' package -a arm64
refused 'cannot write to the --out' package --out image
refused "'absent' does not exist" run --in absent true
refused 'no readable file or directory' run --in pipe true
refused 'one/prog and .*two/prog would both be' run --in one/prog --in two/prog true
refused 'could not copy .*loop' run --kernel image --in loop true
refused 'cannot write to the --out' run --out image true
refused 'cannot write to the --out' test --out image lab-usage
refused 'absent.*would not start' run --kernel image --cpu absent true
refused 'cannot go with --kvm' run --kvm --icount true
refused 'cannot go with --kvm' test --kvm --icount
refused 'resume cannot go with' test --resume --kernel image
refused 'not an executable file' flamegraph one/prog
refused "no suite 'absent'" test absent
refused 'no suite matches' test --tier absent
check "demo more" ends 125 "unexpected argument 'more'" "$TOP/scripts/demo" more

# The lab cannot be tested on a host of each kind, so uname and QEMU are stand-ins here.
mkdir bin
printf '%s\n' '#!/bin/sh' 'echo "$HOST"' >bin/uname
printf '%s\n' '#!/bin/sh' 'echo "$@"; exit 1' >bin/qemu
chmod +x bin/*

with_kvm_on() {
	HOST=$1 PATH=$PWD/bin:$PATH "$lab" run -a "$arch" --kernel image --qemu qemu --kvm true
}

check "--kvm asks QEMU for KVM and the host's CPU" \
	ends 125 '-accel kvm -M [^ ]+ -cpu host ' with_kvm_on "$arch"
check "--kvm names a host of another kind" ends 125 "needs a host that is $arch" with_kvm_on vax

printf '\177ELF%060d' 0 >foreign
chmod +x foreign
refused "built for none of the lab's machines" flamegraph ./foreign

options_survive_an_editor() {
	printf '%s\r\n' '# A comment' 'CONFIG_A=y ' 'CONFIG_B=y' '# CONFIG_B is not set' >mine.config
	[[ $(bash -c '. "$TOP/scripts/lib/all.sh"; merge_options mine.config') == \
		$'CONFIG_A=y\nCONFIG_B=n' ]]
}
check "a fragment may have CRLF, and 'is not set'" options_survive_an_editor

# The real apt-get, in a system of its own, whose LOCK is released once apt says that it has met it.
# In case apt holds that message back, the lock is also released after a while.
waits_for_lock() {
	local system=$PWD/apt-${1//\//-} holder
	mkdir -p "$system"/{etc/apt/{apt.conf.d,preferences.d},var/{cache/apt,lib/apt/lists,lib/dpkg,log/apt}}
	printf '%s\n' 'Package: present' 'Status: install ok installed' 'Version: 1' \
		'Architecture: all' >"$system/var/lib/dpkg/status"
	printf '%s\n' "Dir \"$system\";" "Dir::State::status \"$system/var/lib/dpkg/status\";" \
		>"$system/conf"
	touch "$system/etc/apt/sources.list" "$system/log"
	coproc holder {
		python3 -c 'import fcntl, sys, time
lock = open(sys.argv[1], "w")
fcntl.lockf(lock, fcntl.LOCK_EX)
print(flush=True)
end = time.time() + 30
while "Could not get lock" not in open(sys.argv[2]).read() and time.time() < end:
    time.sleep(0.1)' "$system/var/lib/$1" "$system/log"
	}
	read -r -u "${holder[0]}"
	APT_CONFIG=$system/conf LC_ALL=C bash -c \
		'. "$TOP/scripts/lib/all.sh"; sudo=() packages=(present); apt_install' >"$system/log" 2>&1 &&
		grep -m 1 'Could not get lock' "$system/log"
	local status=$?
	echo "Could not get lock" >>"$system/log"
	return "$status"
}
check "dpkg's lock is waited for" waits_for_lock dpkg/lock-frontend
check "the lock on apt's lists is waited for" waits_for_lock apt/lists/lock
ktap_done
