# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"

export queue=$PWD/queue
# shellcheck disable=SC2016 # Markdown's backquotes
sed -n '/^\*\*Debian\*\*/,/^```$/p' "$TOP/docs/backports.md" | sed '1,/^```sh$/d; $d' >recipe
cd linux || exit

# quietly CMD...: show only the end of the output, and only on a failure
quietly() {
	"$@" >../log 2>&1 || { tail -n 20 ../log && false; }
}

# What dpkg-source does after unpacking
apply_debians_patches() {
	QUILT_PATCHES=debian/patches quilt --quiltrc - push -a --fuzz=0
}

# prepares FEATURESET: by the package's own rule, and with our patches in the result
prepares() {
	quietly make -f debian/rules.gen "source_$1" &&
		grep -q '^config PERF_SW_BRANCH_STACK' "debian/build/source_$1/init/Kconfig"
}

featuresets=$(sed -n 's/^source:\(.*\)/\1/p' debian/rules.gen | sed 's/source_//g')
check "$(dpkg-parsechangelog -S Version) applies by itself" quietly apply_debians_patches
check "the recipe runs" quietly bash -e ../recipe
check "the package has featuresets" test -n "$featuresets"
for featureset in $featuresets; do
	check "the featureset $featureset applies on top" prepares "$featureset"
done
ktap_done
