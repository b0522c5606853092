# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

# Only a person may sign off, or say who maintains a new file or which commit a fix is for.
ignore=MISSING_SIGN_OFF,FILE_PATH_CHANGES,MISSING_FIXES_TAG
# The names in elfutils, libbpf and inttypes.h are not ours to choose.
ignore+=,CAMELCASE
# It takes every spin_is_locked() for an assertion. user_peek() asks about another holder.
ignore+=,USE_LOCKDEP
# Outside the kernel there is no Kconfig, and none of its macros.
userland=ARCH_DEFINES,PREFER_DEFINED_ATTRIBUTE_MACRO,PREFER_KERNEL_TYPES,BIT_MACRO,PREFER_FALLTHROUGH
# Tests wrap the harness's assertions, which return, and asm that must stay in its caller's frame.
userland+=,MACRO_WITH_FLOW_CONTROL,MACRO_ARG_REUSE,COMPLEX_MACRO
# A stack case must keep its idle work from the compiler, and declares its own assembly.
cases=VOLATILE,AVOID_EXTERNS
# Before 6.13 a sysctl table cannot be const, and perf takes a shell test's name from line 2.
backport=CONST_STRUCT,SPDX_LICENSE_TAG

# Two minutes' work in all, so a file that has passed is not read again.
checkpatch() {
	local file=${*: -1} mark
	mark=$CACHE/checkpatch/$({
		echo "$ignore" "${@:1:$#-1}" "${file##*.}"
		sed -E '/^(From|Date:) /d; s|^(Subject: .PATCH) [0-9/. ]+|\1|' "$file" \
			linux/scripts/checkpatch.pl
	} | sha256sum | cut -c1-32)
	[[ -e $mark ]] && return
	linux/scripts/checkpatch.pl --root linux --strict --quiet --show-types --ignore "$ignore" "$@" &&
		touch "$mark"
}

mkdir -p "$CACHE/checkpatch"
for mail in mails/*/*.patch; do
	[[ $mail == */0000-* ]] && continue
	options=()
	if [[ $mail != mails/$LAB_VERSION/* ]]; then
		# One with no note is 7.3's patch.
		grep -q '^\[Backport: ' "$mail" || continue
		options+=(--ignore "$backport")
	fi
	if grep -qE '^\+\+\+ b/(tools/|Documentation/)' "$mail" &&
		! grep -qE '^\+\+\+ b/(arch|include|kernel|mm)/' "$mail"; then
		options+=(--ignore "$userland")
	fi
	check "${mail#*/}" checkpatch "${options[@]}" "$mail"
done
while read -r file; do
	options=(--ignore "$userland")
	[[ $file != */cases/* ]] || options+=(--ignore "$cases")
	check "${file#"$TOP"/}" checkpatch "${options[@]}" --file "$file"
done < <(find "$TOP"/{scripts,tools} -path "$TOP/tools/perf" -prune -o -name '*.[ch]' -print | sort)
ktap_done
