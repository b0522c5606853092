#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"
source hits.sh
source symbols.sh

MODULE=/opt/modules/entry_calls.ko
INSTALLED=/lib/modules/$(uname -r)
RUN=/sys/module/entry_calls/parameters/run
# shellcheck disable=SC2034 # check_way takes them by name
IN_MODULE=(with_toc without_toc) IN_KERNEL=(simple_strtoull _bcd2bin)
# The calls by pointer
GLOBAL_CALLS=16
declare -A calls
declare -A watched=([with_toc]=1 [without_toc]=1 [simple_strtoull]=3 [_bcd2bin]=1)

is_built_as_meant() {
	[[ $(prologue_size "$MODULE" with_toc) == 8 && $(prologue_size "$MODULE" without_toc) == 0 ]] &&
		objdump --disassemble=tail_to_with_toc "$MODULE" | grep -qP '\tb +[0-9a-f]+ <'
}

run_unchanged() {
	[[ $(<$RUN) == "$(<truth)" ]]
}

# probe_by_tracefs FUNCTION...: the first has a TOC prologue
probe_by_tracefs() {
	local fn argument probes=()
	for fn; do
		argument=\$arg${watched[$fn]}
		# On powerpc, 6.1 has no $argN.
		[[ $LAB_VERSION != 6.1 ]] || argument=%gpr$((2 + watched[$fn]))
		probes+=("p:entry/${fn#_} $fn" "p:entry/${fn#_}_0 $fn+0"
			"p:entry/${fn#_}_arg $fn x=$argument:s64"
			"r:entry/${fn#_}__return $fn x=\$retval:s64")
	done
	tracefs kprobe_events "${probes[@]}" "p:entry/plus_4 $1+4" "p:entry/plus_8 $1+8" &&
		traced run_unchanged
}

# probe_by_perf MODULE VARIABLE FUNCTION...: with no VARIABLE, the argument's register is read
probe_by_perf() {
	local module=$1 variable=$2 fn probes=()
	shift 2
	for fn; do
		probes+=("${fn#_}=$fn" "${fn#_}_0=$fn+0" "${fn#_}=$fn%return x=\$retval:s64"
			"${fn#_}_arg=$fn x=${variable:-%gpr$((2 + watched[$fn]))}:s64")
	done
	perf_probe ${module:+--module "$module"} -- "${probes[@]}" "plus_4=$1+4" "plus_8=$1+8" &&
		traced run_unchanged
}

# With the function tracer, a function starts by calling it, and the kernel probes that call.
is_probed_at_start() {
	local list=/sys/kernel/debug/kprobes/list
	grep -q " $1+" $list && ! grep " $1+" $list | grep -vE '\+0x0 |\+0x4 .*\[FTRACE\]'
}

# check_way NAME FUNCTIONS CMD...: FUNCTIONS names an array
check_way() {
	local -n functions=$2
	local fn
	check "$1: the code runs unchanged" "${@:3}" "${functions[@]}"
	for fn in "${functions[@]}"; do
		check "$1: $fn" saw_every_call "$fn" "${fn#_}_0" "${calls[$fn]}" 0
	done
	check "$1: ${functions[1]} is probed at its start" is_probed_at_start "${functions[1]}"
	check "$1: offsets count from the global entry" \
		saw plus_4 $GLOBAL_CALLS 0 plus_8 "${calls[${functions[0]}]}" 0
}

open_both() {
	: <"$TRACING/kprobe_events" && : <"$TRACING/uprobe_events"
}

# kprobe_events and uprobe_events each have a static probes_open().
probes_shared_name() {
	perf_probe -- shared=probes_open && grep "assuming that its local entry" perf.log &&
		traced open_both && saw shared 2 0
}

ktap_print_header
check "the module loads" insmod "$MODULE"
check "the module is built as meant" is_built_as_meant
cat $RUN >truth
while read -r name numbers; do
	calls[$name]=${numbers%% *}
done <truth
strip --strip-debug -o entry_calls.ko "$MODULE"

check_way "tracefs, kernel" IN_KERNEL probe_by_tracefs
check_way "tracefs, module" IN_MODULE probe_by_tracefs
check_way "perf, kernel's kallsyms" IN_KERNEL probe_by_perf "" ""
check_way "perf, module's symbols" IN_MODULE probe_by_perf "$PWD/entry_calls.ko" ""
check_way "perf, module's debug information" IN_MODULE probe_by_perf "$MODULE" x
mkdir -p "$INSTALLED"
cp entry_calls.ko "$INSTALLED"
check_way "perf, installed module's symbols" IN_MODULE probe_by_perf entry_calls ""
cp "$MODULE" "$INSTALLED"
check_way "perf, installed module's debug information" IN_MODULE probe_by_perf entry_calls x
check "perf still probes functions that share a name" probes_shared_name
ktap_done
