# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # machine-check and run.sh set these
# The first sections of the report: what was checked, and with what.

# lines_of FILE REGEX: the lines that match, each once, if there is such a file
lines_of() {
	local line
	[[ -r $1 ]] || return 0
	while IFS= read -r line; do
		[[ ! $line =~ $2 ]] || echo "$line"
	done <"$1" | tr -s ' \t' ' ' | uniq
}

# values_of FILE...: the name and the content of each that can be read
values_of() {
	local file
	for file; do
		[[ ! -r $file ]] || echo "${file##*/}: $(<"$file")"
	done
}

# The model has switches in debugfs only while it stands in for the hardware.
sampler_is_model() {
	[[ $saved == */cpum_sf_model/* ]]
}

describe_machine() {
	echo "$(uname -n), $ARCH, at $(date -u '+%F %T') UTC"
	lines_of /etc/os-release '^PRETTY_NAME='
	lines_of /proc/sysinfo '^(Manufacturer|Type|Model|LPAR Characteristics|VM.. Control Program):'
	lines_of /proc/cpuinfo '^(cpu|cpu MHz static|platform|model|machine|MMU)[[:space:]]*:' | sort -u
	lines_of /proc/cpuinfo '^(model name|microcode|CPU (implementer|part))[[:space:]]*:' | sort -u
	values_of /sys/class/dmi/id/{sys_vendor,product_name}
	lines_of /proc/meminfo '^MemTotal:'
	echo "CPUs online: $(</sys/devices/system/cpu/online)"
	values_of /proc/loadavg
}

describe_kernel() {
	local pmus=(/sys/bus/event_source/devices/*)
	values_of /proc/{version,cmdline} "$SYSCTLS/tainted" /sys/devices/system/cpu/vulnerabilities/spec*
	echo "PMUs: ${pmus[*]##*/}"
	! sampler_is_model || echo "cpum_sf is the kernel's model, not the hardware."
}

describe_settings() {
	values_of "$SYSCTLS"/{perf_*,unwind_user_*,kptr_restrict,randomize_va_space,yama/ptrace_scope}
}

# section TITLE CMD...
section() {
	local line
	printf '\n== %s\n\n' "$1"
	"${@:2}" | while IFS= read -r line; do
		printf '%s\n' "${line:+  }$line"
	done
}

describe() {
	echo "perf-stacks: the check of one machine"
	echo "The summary is at the end. If it is missing, the machine stopped in the last part shown."
	section Machine describe_machine
	section Kernel describe_kernel
	section "Settings before the check" describe_settings
	section Programs cat "$ROOT/machine/contents"
	section Plan print_plan
}
