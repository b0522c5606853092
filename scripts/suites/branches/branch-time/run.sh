# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
set -eu

queries_milliseconds() {
	local start=${EPOCHREALTIME/./}
	sqlite3 :memory: <queries.sql >/dev/null
	echo $(((${EPOCHREALTIME/./} - start) / 1000))
}

# record CASE NAME MILLISECONDS OPTION...
record() {
	local milliseconds=$(($3 / $(<haste))) work step i
	# A new thread takes a whole period to its first sample, so there are fewer.
	[[ $1 != threads ]] || ((milliseconds += 3 * milliseconds / 4))
	work=(./modes "$1" "$milliseconds")
	if [[ $1 == sqlite3 ]]; then
		# The first run waits for the disk.
		queries_milliseconds >/dev/null
		work=(sqlite3 :memory:) step=$(queries_milliseconds)
		for ((i = 0; i < milliseconds; i += step)); do
			work+=(".read queries.sql" "drop table t")
		done
	fi
	perf record -q -B -e cpu-clock -o "/lab/out/$1.$2.data" "${@:4}" -- "${work[@]}" >/dev/null
}

# With glibc's cache of stacks, the first batch of threads would cost more than the others, and a
# short recording would give their creation a larger share than a long one.
export GLIBC_TUNABLES=glibc.pthread.stack_cache_size=0

grep -i ' t ' /proc/kallsyms >/lab/out/kallsyms
for name in $(<cases); do
	# Where instructions take less time, a faster plain clock saves emulating more of them.
	speed=$(<speed)
	# It would also sample the threads that end within their first period.
	[[ $name != threads ]] || speed=1
	# A plain clock has no jitter. At any one rate it can favour parts of a loop by two points.
	for rate in {3550..4450..100}; do
		record "$name" "plain.$rate" $((1000 / speed)) -F $((rate * speed))
	done
	# Traps may take a quarter of this time.
	record "$name" b 5400 -b
	record "$name" bg 5400 -b -g
done
