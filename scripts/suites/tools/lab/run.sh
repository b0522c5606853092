# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

lab() {
	"$TOP/scripts/lab" "$1" --no-build --cpus 1 "${@:2}"
}

# ends STATUS REGEX CMD...
ends() {
	local output status=0 log
	output=$("${@:3}" 2>&1) || status=$?
	[[ $status == "$1" && $output =~ $2 ]] || { echo "status $status: $output"; return 1; }
	((status == 124)) || return 0
	log=${output##*the log is }
	[[ -e $log ]] && rm -r "${log%/*}"
}

files_and_words_pass_through() {
	# shellcheck disable=SC2016 # it must stay text
	local word='$(reboot) "é" ;*'
	mkdir 'in, here'
	echo content >'in, here/a file'
	# shellcheck disable=SC2016
	lab run -a ppc64le --in 'in, here' --out 'out, there' -- sh -c \
		'cp in*/* /lab/out; echo "$0"; echo err >/dev/stderr; sleep 999 & exit 7' "$word" \
		>stdout 2>stderr
	[[ $? == 7 && $(<stdout) == "$word" && $(<stderr) == *err ]] &&
		cmp 'in, here/a file' 'out, there/a file'
}

shell_reads_commands() {
	# The console drops what is typed before the shell is up.
	yes 'exit 42' | while read -r line; do echo "$line"; sleep 1; done |
		lab shell -a ppc64le >/dev/null
	[[ ${PIPESTATUS[2]} == 42 ]]
}

interrupted_step_is_redone() (
	export LAB_CACHE=$PWD/cache
	# shellcheck disable=SC2016
	step='. "$TOP/scripts/lib/all.sh"; work() { touch "$2/$1"; [[ $1 != half ]] || kill -KILL $BASHPID; }
		cached "$CACHE/thing" working work "$0"'
	! bash -c "$step" half && bash -c "$step" whole && bash -c "$step" again &&
		[[ $(ls cache/thing) == whole ]]
)

check "files, words, streams and the status pass through" files_and_words_pass_through
check "shell" shell_reads_commands
for arch in s390x ppc64le; do
	check "$arch: a warning fails" ends 124 'reported: .*WARNING' \
		lab run -a $arch --with modules -- insmod /opt/modules/lab_fault.ko
	check "$arch: an oops fails" ends 124 'reported: .*(Unable to handle|BUG|Oops)' \
		lab run -a $arch --with modules -- insmod /opt/modules/lab_fault.ko oops=1
done
check "a hang fails" ends 124 'hung' lab run --timeout 8 -- sleep 999
check "no end marker fails" ends 124 'without its end marker' lab run -- poweroff -f
check "an interrupted step is redone" interrupted_step_is_redone

check "a missing compiler is named" ends 125 'missing: absent-gcc' \
	"$TOP/scripts/lab" build --cross absent-
check "a missing QEMU is named" ends 125 'missing: absent-qemu' lab run --qemu absent-qemu true
check "a missing input is named" ends 125 "'absent' does not exist" lab run --in absent true
check "a bad number is named" ends 125 "not '2x'" lab run --cpus 2x true
check "an unknown architecture is named" ends 125 "no architecture 'vax'" lab run -a vax true
check "an unknown suite is named" ends 125 "no suite 'absent'" lab test absent
check "no suite at all fails" ends 125 'no suite matches' lab test --tier absent

# suite NAME ARCH SCRIPT [SETTING]
suite() {
	mkdir "$1"
	printf '%s\n' "arches=($2)" "${4:-}" >"$1/settings.sh"
	# shellcheck disable=SC2016
	printf '%s\n' 'source "$KTAP_HELPERS"' "$3" >"$1/run.sh"
}

suite empty ppc64le ktap_done
suite skip ppc64le 'check one true; ktap_test_skip two; ktap_done'
suite allowed host 'check one true; ktap_test_skip two; ktap_done' 'skips=(^two$)'
suite nested host 'subtest outer printf "1..2\nok 1 a\nok 2 b # SKIP why\n"; ktap_done'
suite cut host 'ktap_set_plan 2; check one true'
suite unplanned host 'check one true'
suite status host 'check one true; ktap_set_plan 1; exit 3'
suite markup host 'check "<a> & é" sh -c "printf \"\\033<b>\"; false"; ktap_done'

reports() {
	ends "$2" "$3" lab test --out results "./$1"
}

junit_is_xml() {
	python3 -c 'import sys, xml.etree.ElementTree as xml
case = xml.parse("results/junit.xml").find("testsuite/testcase")
sys.exit(case.get("name") != "<a> & é" or case.find("failure") is None)'
}

check "an empty run fails" reports empty 1 '0 passed, 1 failed'
check "an unexpected skip fails" reports skip 1 'unexpected skip.*1 passed, 1 failed'
check "an expected skip is counted" reports allowed 0 '1 passed, 0 failed, 1 skipped'
check "a nested skip fails" reports nested 1 'not ok 2 outer: b'
check "a run cut short fails" reports cut 1 'not ok 1 host.cut'
check "a run with no plan fails" reports unplanned 1 'incomplete'
check "a bad exit status fails" reports status 1 'exit status 3'
check "a failure is reported" reports markup 1 '0 passed, 1 failed'
check "JUnit XML keeps text as text" junit_is_xml
ktap_done
