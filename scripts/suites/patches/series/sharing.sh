# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the backports share with 7.3's diff of an existing file. Some helpers are toy.sh's.

# on VERSION COMMAND [OPTION...]
on() {
	repo/scripts/series "$2" "$1" --tree "$1" "${@:3}"
}

# version_with VERSION KERNEL-SED PATCH-SED
version_with() {
	local name
	mkdir -p "$1/kernel"
	for name in same moved adapted spare; do
		printf 'int %s(void)\n{\n' $name
		printf "\\t${name}_%s();\\n" {1..12}
		printf '}\n\n'
	done | sed "$2" >"$1/kernel/core.c"
	git -C "$1" init -q -b stock
	git -C "$1" add -A
	git -C "$1" commit -qm base
	: >"repo/patches/$1.series"
	on "$1" import
	sed -i "s/same_6/new_same/; s/moved_6/new_moved/; s/adapted_6/new_adapted/; $3" "$1/kernel/core.c"
	git -C "$1" commit -qam $'Change\n\nTopic: toy'
	on "$1" export
}

# The backports have 7.3's hunk in same(), its change amid other lines in moved(), and their own
# change in adapted().
three_versions() {
	mkdir -p repo/patches repo/scripts
	cp -R "$TOP"/scripts/series{,lib} repo/scripts
	version_with 7.3 '' ''
	version_with 6.12 's/moved_8/older_8/; s/spare_8/older_spare/' 's/new_adapted/old_adapted/'
	version_with 6.1 's/moved_9/oldest_9/; 1i/* oldest */' 's/new_adapted/old_adapted/'
	cp -R repo/patches before
}

# fix VERSION SED-SCRIPT [EXPORT-OPTION]
fix() {
	sed -i "$2" "$1/kernel/core.c"
	git -C "$1" commit -qa --amend --no-edit
	on "$1" export "${@:3}"
}

# reaches_both SED-SCRIPT: as a fix in 7.3, it does to each backport what sed does
reaches_both() {
	local each
	fix 7.3 "$1"
	for each in 6.12 6.1; do
		sed "$1" "$each/kernel/core.c" >want
		refuses 1 differ cmp want "$each/kernel/core.c"
		on $each import
		diff want "$each/kernel/core.c"
		[[ -z $(on $each export) ]]
		diff -r "before/$each" "repo/patches/$each"
	done
}

test_a_backport_stores_only_the_hunks_that_differ() {
	three_versions
	[[ $(grep -h '^+[^+]' repo/patches/6.*/toy/change.patch) == $'+\told_adapted();' ]]
	[[ $(cat repo/patches/6.*/toy/change.patch | grep -c same) == 0 ]]
}

test_a_fix_made_once_reaches_both_backports() {
	three_versions
	reaches_both 's/new_same/fixed_same/; s/new_moved();/fixed();\n\tfurther();/'
	# A new hunk, and one that is dropped
	reaches_both 's/spare_2/new_spare/; s/fixed_same/same_6/'
}

test_a_fix_reaches_a_hunk_whose_context_differs() {
	three_versions
	reaches_both 's/moved_4/beside/'
	reaches_both 's/moved_5/joined/'
	reaches_both 's/beside/moved_4/; s/joined/moved_5/; s/moved_1(/nearby(/'
	reaches_both 's/nearby/moved_1/; s/new_moved/moved_6/'
}

test_a_fix_in_the_stored_patch_reaches_both_backports() {
	local each
	three_versions
	sed -i 's/new_moved/by_hand/' repo/patches/7.3/toy/change.patch
	for each in 6.12 6.1; do
		on $each import
		grep by_hand $each/kernel/core.c
	done
	# The stored form now quotes an old line, which must not pass for someone else's change.
	fix 6.12 's/old_adapted/older_adapted/'
	grep older_adapted repo/patches/6.12/toy/change.patch
}

test_export_does_not_undo_a_fix_that_the_tree_lacks() {
	three_versions
	fix 7.3 's/new_moved/fixed/'
	refuses 2 'changed here as well as in the tree' fix 6.12 's/old_adapted/other/'
	diff -r before/6.12 repo/patches/6.12
}

test_a_fix_to_an_adapted_hunk_is_a_conflict() {
	local conflict="patches/6.12/toy/change.patch conflicts with 7.3's patch"$'\nkernel/core.c: '
	three_versions
	refuses 0 "$conflict" fix 7.3 's/new_adapted()/new_adapted(1)/; s/new_same/fixed_same/'
	refuses 2 "$conflict" on 6.12 commit
	refuses 2 "$conflict" on 6.1 import
	refuses 2 "$conflict" on 6.12 export
	refuses 2 'changed here as well' on 6.12 export --resolve

	refuses 0 $'+\tnew_adapted(1);' on 6.12 import --resolve
	fix 6.12 's/old_adapted()/old_adapted(1)/' --resolve
	on 6.1 import
	[[ $(grep -c 'old_adapted(1)\|fixed_same' 6.1/kernel/core.c) == 2 ]]
}

test_a_backport_can_decline_a_fix() {
	three_versions
	cp 6.12/kernel/core.c want
	fix 7.3 's/new_adapted/adapted_6/'
	refuses 2 'kernel/core.c: a change that this backport adapts has moved or gone' on 6.12 import
	on 6.12 import --resolve
	on 6.12 export --resolve
	on 6.12 import
	cmp want 6.12/kernel/core.c
}

test_a_new_hunk_that_does_not_fit_a_backport_is_named() {
	three_versions
	fix 7.3 's/spare_8/new_spare/; s/new_same/fixed_same/'
	refuses 2 $'toy/change does not apply:\nerror: patch failed: kernel/core.c' on 6.12 import
	refuses 0 'kernel/core.c: left out this hunk' on 6.12 import --resolve
	fix 6.12 's/older_spare/new_spare/' --resolve
	on 6.12 import
	[[ $(grep -c 'new_spare\|fixed_same' 6.12/kernel/core.c) == 2 ]]
}

test_a_hunk_that_fits_twice_keeps_its_line_numbers() {
	local twice='/^int same/,/^}/s/same_12();/&\n\tsame_3();\n\tsame_4();\n\tsame_5();\n\tsame_6();'
	twice+='\n\tsame_7();\n\tsame_8();\n\tsame_9();/'
	three_versions
	# Only the second copy is changed, and 7.3's line numbers point to the first.
	version_with 5.15 "$twice; s/moved_8/older_8/" '8s/new_same/same_6/'
	cp 5.15/kernel/core.c want
	on 5.15 import
	cmp want 5.15/kernel/core.c
}

test_a_malformed_backport_is_named() {
	three_versions
	sed -i 's/^= /? /' repo/patches/6.12/toy/change.patch
	refuses 2 'patches/6.12/toy/change.patch: the two diffs of kernel/core.c' on 6.12 import
}

test_a_file_that_only_backports_need_is_kept_with_the_newest() {
	local each
	three_versions
	for each in 6.12 6.1; do
		printf 'own\r\n' >$each/kernel/own.sh
		chmod +x $each/kernel/own.sh
		git -C $each add -A
		fix $each ''
	done
	[[ $(find repo -name own.sh) == repo/patches/6.12/files/kernel/own.sh ]]
	echo fixed >>repo/patches/6.12/files/kernel/own.sh
	on 6.1 import
	[[ -x 6.1/kernel/own.sh && $(<6.1/kernel/own.sh) == $'own\r\nfixed' ]]
}
