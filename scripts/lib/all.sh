# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source-path=SCRIPTDIR
# The whole lab as a library, with every option at its default.

# shellcheck source=common.sh
source "${BASH_SOURCE[0]%/*}/common.sh"
source "$TOP/scripts/lib/options.sh"
source "$TOP/scripts/lib/inputs.sh"
source "$TOP/scripts/lib/debian.sh"
source "$TOP/scripts/lib/sysroot.sh"
source "$TOP/scripts/lib/packages.sh"
source "$TOP/scripts/lib/qemu.sh"
source "$TOP/scripts/lib/compiler.sh"
source "$TOP/scripts/lib/config.sh"
source "$TOP/scripts/lib/kernel.sh"
source "$TOP/scripts/lib/parts.sh"
source "$TOP/scripts/lib/debs.sh"
source "$TOP/scripts/lib/linters.sh"
source "$TOP/scripts/lib/guest.sh"
source "$TOP/scripts/lib/flamegraph.sh"
source "$TOP/scripts/lib/suites.sh"
