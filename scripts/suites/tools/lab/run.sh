# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"
# shellcheck source=scripts/suites/tools/lab/ends.sh
source ends.sh

# Most of these need a guest, but no particular one.
any_arch=${LAB_ARCHES##* }

lab() {
	"$TOP/scripts/lab" "$1" --no-build --cpus 1 ${LAB_VARIANT:+--variant "$LAB_VARIANT"} "${@:2}"
}

files_and_words_pass_through() {
	# shellcheck disable=SC2016 # it must stay text
	local word='$(reboot) "é" ;*'
	mkdir 'in, here'
	echo content >'in, here/a file'
	# shellcheck disable=SC2016
	lab run -a "$any_arch" --in 'in, here' --out 'out, there' -- sh -c \
		'cp in*/* /lab/out; echo "$0"; echo err >/dev/stderr; sleep 999 & exit 7' "$word" \
		>stdout 2>stderr
	[[ $? == 7 && $(<stdout) == "$word" && $(<stderr) == *err ]] &&
		cmp 'in, here/a file' 'out, there/a file'
}

links_are_copied() {
	mkdir -p linked/sub
	echo content >outside
	ln -s ../outside linked/live
	ln -s nowhere linked/sub/dangling
	[[ $(lab run -a "$any_arch" --in linked -- sh -c 'cat linked/live; readlink linked/sub/*') == \
		$'content\nnowhere' ]]
}

# The program chooses the architecture. A quarter of spin()'s time is light()'s.
flame_graph_is_true() {
	local name='a <spin> &  ééé'
	ends 3 'flame graph: ' lab flamegraph --out "flames-$1" "$1/$name" &&
		python3 - "flames-$1/$name" <<'EOF'
import sys, xml.etree.ElementTree as xml
name = sys.argv[1]
lines = [line.rsplit(" ", 1) for line in open(name + ".folded", errors="replace")]
light, heavy = (sum(int(n) for stack, n in lines if f";main;{caller};spin" in stack)
                for caller in ("light", "heavy"))
text = "".join(xml.parse(name + ".svg").getroot().itertext())
print(light, heavy)
sys.exit(not (light > 50 and 2.7 < heavy / light < 3.3 and "heavy" in text and "<spin> &  ééé on" in text))
EOF
}

shell_reads_commands() {
	# The console drops what is typed before the shell is up.
	yes 'exit 42' | while read -r line; do echo "$line"; sleep 1; done |
		lab shell -a "$any_arch" >/dev/null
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
check "a link is followed, unless it dangles" links_are_copied
check "shell" shell_reads_commands
for arch in $LAB_ARCHES; do
	check "$arch: a warning fails" ends 124 'reported: .*WARNING' \
		lab run -a "$arch" --with modules -- insmod /opt/modules/lab_fault.ko
	check "$arch: an oops fails" ends 124 'reported: .*(Unable to handle|BUG|Oops)' \
		lab run -a "$arch" --with modules -- insmod /opt/modules/lab_fault.ko oops=1
	check "$arch: a program's flame graph" flame_graph_is_true "$arch"
done
check "a program for another architecture is named" ends 125 "built for $any_arch, not" \
	lab flamegraph -a "${LAB_ARCHES%% *}" "$any_arch"/a*
check "also if --in brings it" ends 125 "built for $any_arch, not" \
	lab flamegraph -a "${LAB_ARCHES%% *}" --in "$any_arch" "./$any_arch"/a*
check "a hang fails" ends 124 'hung' lab run --timeout 8 -- sleep 999
check "no end marker fails" ends 124 'without its end marker' lab run -- poweroff -f
check "an interrupted step is redone" interrupted_step_is_redone

# suite NAME ARCH SCRIPT [SETTING]
suite() {
	mkdir "$1"
	printf '%s\n' "arches=($2)" "${4:-}" >"$1/settings.sh"
	# shellcheck disable=SC2016
	printf '%s\n' 'source "$KTAP_HELPERS"' "$3" >"$1/run.sh"
}

suite empty "$any_arch" ktap_done
suite skip "$any_arch" 'check one true; ktap_test_skip two; ktap_done'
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
check "the failures are listed last" reports nested 1 'failed: host.nested: outer: b.* 1 failed'
check "a failure is reported" reports markup 1 '0 passed, 1 failed'
check "JUnit XML keeps text as text" junit_is_xml

suite once host "check one mkdir $PWD/ran; ktap_done"
suite twice host "check one rmdir $PWD/gone; ktap_done"

both() {
	ends "$1" "$2" lab test --out results "${@:3}" ./once ./twice
}

# Each of the two suites gives the other result if it is run again.
resumes() {
	both 1 'not ok 2 host.twice.*1 passed' &&
		mkdir gone &&
		both 1 'not ok 2 host.twice.*1 passed' --resume &&
		rm -r results/host.twice &&
		both 0 '2 passed' --resume
}

check "--resume runs what is missing, and keeps passes and failures" resumes
check "--resume keeps nothing of another command" both 1 '0 passed' --resume --cpus 1
ktap_done
