# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

cost() {
	"$TOP/scripts/lab" run -a "$1" --no-build --icount --in "cost-$1" "${@:3}" -- "./cost-$1" "$2"
}

for arch in s390x ppc64le; do
	check "$arch: stock" cost $arch idle --stock
	check "$arch: patched" cost $arch all
done
ktap_done
