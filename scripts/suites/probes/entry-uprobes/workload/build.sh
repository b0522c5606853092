# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Builds of the workload. Each is a directory with a program "run" and the file to probe, "target".

WORKLOAD=$TOP/scripts/suites/probes/entry-uprobes/workload

# build_library DIR FLAG...: the targets in a library, whose own calls bypass the PLT
build_library() {
	local dir=$1 cc=("$CC" -Wall -Wextra -Werror)
	shift
	mkdir -p "$dir"
	"${cc[@]}" "$@" -fPIC -shared -Wl,-Bsymbolic-functions,-soname,target -o "$dir/target" \
		"$WORKLOAD"/{targets.c,inside.c,tail.S}
	# shellcheck disable=SC2016 # the loader expands it
	"${cc[@]}" -O2 -o "$dir/run" "$WORKLOAD/main.c" "$dir/target" -Wl,-rpath,'$ORIGIN'
}

# build_program DIR FLAG...: the targets in a program, where addresses are not file offsets
build_program() {
	local dir=$1
	shift
	mkdir -p "$dir"
	"$CC" -Wall -Wextra -Werror "$@" -no-pie -o "$dir/target" \
		"$WORKLOAD"/{main.c,targets.c,inside.c,tail.S}
	# shellcheck disable=SC2016 # the guest expands it
	printf '%s\n' '#!/bin/sh' 'exec "${0%/*}/target"' >"$dir/run"
	chmod +x "$dir/run"
}

build_workloads() {
	build_library "$1/debug" -O2 -g
	build_library "$1/stripped" -O2 -s
	build_library "$1/unoptimized-debug" -O0 -g
	build_library "$1/pcrel-debug" -O2 -g -mcpu=power10 -mpcrel
	build_library "$1/pcrel-stripped" -O2 -s -mcpu=power10 -mpcrel
	build_program "$1/program-debug" -O2 -g
	build_program "$1/program" -O2
}
