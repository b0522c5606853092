# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null disable=SC2317 # check calls the functions
source "$KTAP_HELPERS"
source boot.sh
export LC_ALL=C

# passes FILE: prints "TEST|CASE" for each case that passed
passes() {
	sed -n 's/^pass|//p' "$1" | sort -u
}

# worse STOCK PATCHED
worse() {
	comm -23 <(passes "$1") <(passes "$2")
}

patched_runs() {
	boot_tests patched "$arch" >"$arch/patched" || return
	echo "cases that pass: $(passes "$arch/stock" | wc -l) on stock," \
		"$(passes "$arch/patched" | wc -l) patched"
	sed -n 's/^fail|/fails on stock: /p' "$arch/stock"
}

# enough_pass KIND LEAST. On s390x, 6.1 passes 3 selftest cases and nearly 60 of perf's.
enough_pass() {
	local count
	count=$(passes "$arch/stock" | grep -c "^$1/")
	echo "$count pass"
	((count >= $2))
}

# unsteady FILE: the cases that FILE shows to have run, and not passed
unsteady() {
	sed -En 's/^(fail|skip)\|//p' "$1" | sort -u
}

# A case that does worse runs again on both kernels. It is excused if it then passes patched, or
# is seen not to pass on stock. At most a tenth of the cases may need that.
none_worse() {
	local tests side most
	worse "$arch"/{stock,patched} >suspects
	[[ -s suspects ]] || return 0
	sed 's/^/running again: /' suspects
	mapfile -t tests < <(cut -d'|' -f1 suspects | uniq)
	for side in stock patched; do
		boot_tests $side "$arch" "${tests[@]}" >"$side.again" || return
	done
	comm -23 suspects <(passes patched.again) >twice
	comm -12 twice <(unsteady stock.again) | sed 's/^/unsteady on stock: /'
	comm -23 twice <(unsteady stock.again) | sed 's/^/worse: /' | grep . && return 1
	most=$(($(passes "$arch/stock" | wc -l) / 10))
	echo "$(wc -l <suspects) cases were excused, and at most $most may be"
	(($(wc -l <suspects) <= most))
}

ktap_print_header
sed -n 's/^left out|\(.*\)|/# left out: \1 /p' ./*/stock | sort -u
for arch in */; do
	arch=${arch%/}
	check "$arch: enough selftests pass on stock" enough_pass selftests 1
	check "$arch: enough of perf's tests pass on stock" enough_pass perf 45
	check "$arch: the tests run on the patched kernel" patched_runs
	check "$arch: every case that passes on stock passes patched" none_worse
done
ktap_done
