# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
set -eu

# Or the first getrandom() may spin for most of a second, until the kernel has gathered entropy.
head -c 1 /dev/random >/dev/null

for name in $(<cases); do
	IFS=- read -r obstacle branches event <<<"$name"
	# A longer cycle needs more samples for the same counts.
	milliseconds=$((branches > 64 ? 5000 : 1000))
	# Ticks in the kernel are no samples of a user-only event.
	[[ $event != *:u || $obstacle != @(syscall|fault|all) ]] || ((milliseconds += 2000))
	[[ $obstacle != sleep ]] || ((milliseconds += 3000))
	# These are even after few rounds, but a short loop has few branches to report.
	[[ $obstacle != @(slow|lengthy|mixed) ]] || milliseconds=$((branches > 64 ? 3000 : 2000))
	[[ $obstacle != @(move|twins) ]] || ((milliseconds *= 3))
	[[ $name != move-*:u ]] || ((milliseconds += milliseconds / 2))
	# The library's branches are not judged.
	[[ $obstacle != @(heap|copy|signal) ]] || ((milliseconds *= 3))
	# Most of the entries are of the first stage, which is not judged.
	[[ $obstacle != stages ]] || ((milliseconds *= 12))
	# Each thread's first few samples come before it has learnt to keep runs in stock.
	[[ $obstacle != pool ]] || ((milliseconds *= 8))
	# Among the threads of a pool, perf needs priority to keep up with its buffer.
	record=(perf record -q -B --realtime 1 -e "$event" -b -o)
	twin=()
	[[ $obstacle != twins ]] || twin=("${record[@]}" twin.data --)
	"${twin[@]}" "${record[@]}" "/lab/out/$name.data" -- \
		"./$obstacle-$branches" $((milliseconds / $(<haste)))
done
