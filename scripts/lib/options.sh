# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153 # the rest of the lab reads these
# The lab's options, and the architecture's settings.

ARCHES=(s390x ppc64le)
VERSIONS=(7.3 6.12 6.1)

arch=${ARCHES[0]} version=${VERSIONS[0]} flavour=patched variant='' tiers=check at_once=$JOBS build=yes
tree='' image='' qemu=10.0 cross=''
cpus=2 cpu='' memory=2048 icount='' append='' timeout=600
parts=() inputs=() out=''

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

set_option() {
	case $1 in
	-a | --arch) arch=$2 ;;
	-k | --version) version=$2 ;;
	--variant) existing "$1" "$TOP/scripts/config/$2.config" >/dev/null; variant=$2 ;;
	--with) add_parts "$2" ;;
	--in) inputs+=("$(existing "$@")") ;;
	--out) out=$2 ;;
	--tier) tiers=${2//,/ } ;;
	--tree)
		tree=$(existing "$@")
		[[ -e $tree/Kconfig && -d $tree/arch ]] || die "--tree: $tree is not a kernel source"
		require_plain_path --tree "$tree"
		;;
	--kernel) image=$(existing "$@") ;;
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
		--icount) icount=yes cpus=1 ;;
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
	[[ " ${ARCHES[*]} " == *" $arch "* ]] || die "no architecture '$arch'; there is: ${ARCHES[*]}"
	# shellcheck source=../arch/s390x.sh source-path=SCRIPTDIR
	source "$TOP/scripts/arch/$arch.sh"
	cross=${cross:-$TRIPLET-}
}
