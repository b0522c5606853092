# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Counting the hits of probes in the group "entry", from the trace buffer.

TRACING=/sys/kernel/tracing
PERF=${PERF:-/opt/perf/bin/perf}

forget_probes() {
	: >$TRACING/dynamic_events
	: >hits
}

# traced CMD...: run CMD with the probes on. Fills the file "hits" with a line
# for each event: its name, its hits and the sum of its argument "x".
traced() {
	local status
	: >$TRACING/trace
	echo 1 >$TRACING/events/entry/enable && "$@"
	status=$?
	echo 0 >$TRACING/events/entry/enable
	awk '!/^#/ {
		for (i = 1; $(i + 1) !~ /^\(/ && i < NF; i++);
		hits[$i]++
		sum[$i] += $NF ~ /^x=/ ? substr($NF, 3) : 0
	} END { for (event in hits) print event, hits[event], sum[event] }' $TRACING/trace >hits
	return $status
}

# saw EVENT HITS SUM [EVENT HITS SUM]...
saw() {
	local -A found
	local name numbers status=0
	while read -r name numbers; do
		found[${name%:}]=$numbers
	done <hits
	while (($#)); do
		if [[ ${found[$1]} != "$2 $3" ]]; then
			echo "$1: expected hits and sum $2 $3, found ${found[$1]:-none}"
			status=1
		fi
		shift 3
	done
	return $status
}

# saw_every_call FUNCTION [EVENT HITS SUM]...: by the file "truth", at entry and at return
saw_every_call() {
	# perf drops a leading underscore from an event's name.
	local event=${1#_} name calls arguments results
	while read -r name calls arguments results && [[ $name != "$1" ]]; do :; done <truth
	saw "$event" "$calls" 0 "${event}_arg" "$calls" "$arguments" \
		"${event}__return" "$calls" "$results" "${@:2}"
}

# perf_probe OPTION... -- EVENT=DEFINITION...
perf_probe() {
	local options=() definition
	while [[ $1 != -- ]]; do
		options+=("$1")
		shift
	done
	for definition in "${@:2}"; do
		options+=(--add "entry:$definition")
	done
	forget_probes
	"$PERF" probe "${options[@]}" >perf.log 2>&1 || { cat perf.log; return 1; }
}

# tracefs FILE DEFINITION...
tracefs() {
	local definition
	forget_probes
	for definition in "${@:2}"; do
		echo "$definition" >>"$TRACING/$1" || { cat $TRACING/error_log; return 1; }
	done
}
