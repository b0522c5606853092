# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153,SC2154 # shared with the lab
# A million branches from real programs on each architecture, judged on the host.
arches=(host)
tier=all
options=(--timeout 2400)

prepare() {
	need perf:linux-perf
	need_stackcheck_libraries
	make -s -C "$TOP/tools/stackcheck" O="$1/checker"
	cp "$TOP"/scripts/workloads/{queries.sql,work.sh,work.py} "$1"
	for arch in "${ARCHES[@]}"; do
		(load_arch && build_all)
	done
}
