# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the lab
# The configurations. Each is named ARCH or ARCH+CHANGE, and starts from the lab's own.

declare -A CHANGES=(
	[no-scan]="S390_UNWIND_USER_SCAN=n"
	[no-model]="S390_CPUM_SF_MODEL=n"
	[no-branch]="PERF_SW_BRANCH_STACK=n"
	[no-perf]="PERF_EVENTS=n PERF_SW_BRANCH_STACK=n PERF_SW_BRANCH_KUNIT_TEST=n
		S390_CPUM_SF_MODEL=n"
	[no-smp]="SMP=n PPC_PSERIES=n"
	[clang]=""
	[big-endian]="CPU_LITTLE_ENDIAN=n CPU_BIG_ENDIAN=y PPC64_BIG_ENDIAN_ELF_ABI_V2=n
		VIRT_CPU_ACCOUNTING_NATIVE=y"
	[32-bit]="PPC64=n PPC_BOOK3S_64=n PPC_BOOK3S_32=y CPU_LITTLE_ENDIAN=n
		PERF_SW_BRANCH_STACK=n"
)

# The changes that are tried on every architecture, and those that only some have
COMMON_CHANGES="no-branch clang"
declare -A ARCH_CHANGES=(
	[s390x]="no-perf no-scan no-model"
	[ppc64le]="no-perf no-smp big-endian 32-bit"
	[arm64]="no-perf"
)

# The lab's variant to start from, where the default one leaves out a touched file
declare -A BASE_VARIANT=([ppc64le]=compat)

# load_config NAME: sets $arch, $change, $obj and the toolchain, for kmake
load_config() {
	arch=${1%+*} change=
	[[ $1 != *+* ]] || change=${1#*+}
	obj=$WORK/$1 cross='' cflags='' variant=${BASE_VARIANT[$arch]:-}
	# It is compared with stock, so one function's size must move nothing in another.
	[[ $1 != x86_64+no-branch ]] || cflags="-ffunction-sections -fdata-sections"
	load_arch
	need_compiler
	toolchain=(HOSTCC="ccache gcc" CC="ccache ${cross}gcc")
	if [[ $change == clang ]]; then
		need clang-22:clang-22
		toolchain[1]="CC=ccache clang-22"
	fi
}

# load_user_config ARCH: the same, for programs that link against the guest's libraries
load_user_config() {
	load_config "$1"
	user_cross=$(guest_cross)
	toolchain[1]="CC=ccache ${user_cross}gcc"
}

changed_options() {
	local option
	for option in ${change:+${CHANGES[$change]}}; do echo "CONFIG_$option"; done
}

config_options() {
	local option
	{
		wanted_options
		for option in RUNTIME_TESTING_MENU=y PERF_SW_BRANCH_KUNIT_TEST=y; do
			echo "CONFIG_$option"
		done
		changed_options
	} | tac | sort -s -u -t= -k1,1
}

# Kconfig drops an option in silence, which would leave a configuration that proves nothing.
change_was_taken() {
	local line
	changed_options | while read -r line; do
		if [[ $line == *=n ]]; then
			! grep "^${line%n}" "$obj/.config"
		else
			grep -qx "$line" "$obj/.config"
		fi || die "Kconfig did not take $line"
	done
}
