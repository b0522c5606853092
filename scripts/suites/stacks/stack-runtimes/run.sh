#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck source=/dev/null
source "$KTAP_HELPERS"
source judge.sh

java=(java -XX:+UseSerialGC -XX:-Inline -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit)
interpreted=(-XX:CompileCommand=quiet "-XX:CompileCommand=exclude,Work::"{middle,outer})
node=(node --perf-basic-prof --no-turbo-inlining cases/work.js)

ktap_print_header
through chain,bpf go -e cpu-clock:u cases/work.go ./work
for mode in time grow; do
	judge "go, $mode" -n 4000 -e cpu-clock:u cases/work.go ./work "$mode"
done
through chain,bpf java cases/Work.java "${java[@]}" Work
judge "java, with frame pointers" cases/Work.java "${java[@]}" -XX:+PreserveFramePointer Work
judge "java, interpreted callers" -n 4000 cases/Work.java "${java[@]}" "${interpreted[@]}" Work
judge "java, through an interface" cases/Work.java "${java[@]}" Work interface
through chain,bpf node cases/work.js "${node[@]}" compiled
judge "node, interpreted callers" cases/work.js "${node[@]}" interpreted
judge "node, baseline code" cases/work.js node --perf-basic-prof --no-opt cases/work.js compiled
judge "node, a regular expression" cases/work.js "${node[@]}" regexp
ktap_done
