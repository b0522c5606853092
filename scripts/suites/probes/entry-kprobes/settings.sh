# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# kprobes and kretprobes by perf probe and tracefs, against the true number of calls.

arches=(ppc64le)
options=(--with "perf,modules" --cpus 1)

prepare() {
	cp "$SUITE"/../entry-uprobes/{hits.sh,workload/symbols.sh} "$1"
}
