# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/suites/branches/stackcheck.sh disable=SC2034,SC2154
# A million branches from real programs on each architecture, judged on the host.
source "$SUITE/../stackcheck.sh"
options+=(--with stackcheck)

prepare() {
	provide_stackcheck "$1"
	cp "$TOP"/scripts/workloads/{queries.sql,work.sh,work.py} "$1"
}
