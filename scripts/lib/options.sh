# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153 # the rest of the lab reads these
# The lab's options, and the architecture's settings.

# A suite runs on the first two unless it says otherwise. The others have only the branch stack.
ARCHES=(s390x ppc64le)
LOOK_AHEAD_ARCHES=(x86_64 arm64)
ALL_ARCHES=("${ARCHES[@]}" "${LOOK_AHEAD_ARCHES[@]}")
VERSIONS=(7.3 6.12 6.1)
DEFAULT_QEMU=10.0

arch=${ARCHES[0]} version=${VERSIONS[0]} flavour=patched variant='' tiers=check at_once=$JOBS build=yes
tree='' image='' initrd='' qemu=$DEFAULT_QEMU cross=''
cpus=2 cpu='' memory=2048 icount='' kvm='' append='' timeout=600
# With --icount, an instruction takes two to this power in nanoseconds.
icount_shift=3
quicken=''
parts=() inputs=() extras=() out='' resume=''

number() {
	[[ $2 =~ ^[1-9][0-9]{0,6}$ ]] || die "$1 needs a positive whole number, not '$2'"
	echo "$2"
}

existing() {
	realpath -se -- "$2" 2>/dev/null || die "$1: '$2' does not exist"
}

add_parts() {
	local name names
	IFS=, read -ra names <<<"$1"
	for name in "${names[@]}"; do
		[[ " ${PARTS[*]} " == *" $name "* ]] || die "--with: no '$name'; there is: ${PARTS[*]}"
		[[ " ${parts[*]} " == *" $name "* ]] || parts+=("$name")
	done
}

add_packages() {
	local name names
	IFS=, read -ra names <<<"$1,"
	for name in "${names[@]}"; do
		[[ $name =~ ^[a-z0-9][a-z0-9.+-]*[a-z0-9+]$ ]] ||
			die "--package: '$name' is not the name of a Debian package"
	done
	mapfile -t extras < <(printf '%s\n' "${extras[@]}" "${names[@]}" | LC_ALL=C sort -u)
}

set_variant() {
	[[ $1 =~ ^[[:alnum:]_.-]+$ && -f $TOP/scripts/config/$1.config ]] ||
		die "--variant: there is no $TOP/scripts/config/$1.config"
	variant=$1
}

set_option() {
	[[ $2 || $1 == --append ]] || die "$1 needs a value; see 'lab --help'"
	case $1 in
	-a | --arch) arch=$2 ;;
	-k | --version) version=$2 ;;
	--variant) set_variant "$2" ;;
	--with) add_parts "$2" ;;
	--package) add_packages "$2" ;;
	--in) add_input "$2" ;;
	--out) out=$2 ;;
	--tier) tiers=${2//,/ } ;;
	--tree)
		tree=$(existing "$@")
		[[ -e $tree/Kconfig && -d $tree/arch ]] || die "--tree: $tree is not a kernel source"
		require_plain_path --tree "$tree"
		;;
	--kernel)
		image=$(existing "$@")
		[[ -f $image ]] || die "--kernel: $image is not a file"
		;;
	--initrd)
		initrd=$(existing "$@")
		[[ -f $initrd ]] || die "--initrd: $initrd is not a file"
		;;
	--qemu) qemu=$2 ;;
	--cross) cross=$2 ;;
	--cpus) cpus=$(number "$@") ;;
	--cpu) cpu=$2 ;;
	--memory) memory=$(number "$@") ;;
	--append) append+=" $2" ;;
	--timeout) timeout=$(number "$@") ;;
	*) die "unknown option $1; see 'lab --help'" ;;
	esac
}

# Leaves what follows the options in the array $operands.
parse_options() {
	while [[ ${1:-} == -* ]]; do
		case $1 in
		--) shift; break ;;
		-h | --help) usage; exit ;;
		--stock) flavour=stock ;;
		--no-build) build=no ;;
		--serial) at_once=1 ;;
		--resume) resume=yes ;;
		--icount) icount=yes cpus=1 ;;
		--kvm) kvm=yes ;;
		--*=*) set_option "${1%%=*}" "${1#*=}" ;;
		*)
			(($# > 1)) || die "$1 is unknown, or needs a value; see 'lab --help'"
			set_option "$1" "$2"
			shift
			;;
		esac
		shift
	done
	operands=("$@")
}

load_arch() {
	[[ " ${ALL_ARCHES[*]} " == *" $arch "* ]] ||
		die "no architecture '$arch'; there is: ${ALL_ARCHES[*]}"
	# shellcheck source=../arch/s390x.sh source-path=SCRIPTDIR
	source "$TOP/scripts/arch/$arch.sh"
	cross=${cross:-$TRIPLET-}
}

# Does the series for $version cover $arch?
is_covered() {
	[[ " ${LOOK_AHEAD_ARCHES[*]} " != *" $arch "* ]] ||
		grep -qs '^look-ahead/' "$TOP/patches/$version.series"
}

covered_arches() {
	local arch
	for arch in "${ALL_ARCHES[@]}"; do
		! is_covered || echo "$arch"
	done
}

host_arch() {
	uname -m | sed s/aarch64/arm64/
}

require_kvm_to_fit() {
	[[ $kvm ]] || return 0
	[[ ! $icount ]] || die "--icount counts emulated instructions, so it cannot go with --kvm"
	[[ $(host_arch) == "$arch" ]] ||
		die "--kvm needs a host that is ${arch:-one of: ${ALL_ARCHES[*]}}, and this is $(host_arch)"
}
