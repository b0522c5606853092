# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # $version and $patch are toy.sh's
# The toy series on kernels that its diffs do not fit.

# moved_on SED-SCRIPT: "tree" becomes a newer kernel, unrelated to the one that the lab has.
# The series has a second patch, which fits both.
moved_on() {
	toy
	sed -i '3s/.*/\tint later;/' tree/kernel/core.c
	commit later
	series export
	cover toy 'Text of toy.'
	mv tree lab-tree
	printf '#!/bin/sh\necho %q\n' "$PWD/lab-tree" >repo/scripts/lab
	chmod +x repo/scripts/lab
	mkdir -p tree/kernel
	git -C lab-tree show stock:kernel/core.c | sed "$1" >tree/kernel/core.c
	echo untouched >tree/README
	git -C tree init -q -b new
	commit new
	cp -R repo/ before
}

# lines_after_am SED-ADDRESS: what the mails make of those lines of the new kernel
lines_after_am() {
	git clone -q -b new tree applied
	git -C applied am -q --empty=drop "$PWD"/mails/*.patch
	sed -n "$1p" applied/kernel/core.c | xargs
}

repository_is_unchanged() {
	diff -r -x .git -x __pycache__ before repo/
}

resolve_as() {
	sed -i "/^<<<<<<</,/^>>>>>>>/c\\\\tint $1;" tree/kernel/core.c
	git -C tree add -A
	git -C tree am --continue
}

test_format_merges_a_patch_whose_context_has_changed() {
	moved_on 's/int g/long g/; 16s/int b/long b/'
	series format -o mails
	[[ $(lines_after_am 16,18) == 'long b; int c; int changed;' ]]
	cmp applied/kernel/new.c repo/kernel/new.c
	[[ $(git -C tree branch) == '* new' && -z $(git -C tree status --short) ]]
	git -C tree show "$(series commit):kernel/core.c" | cmp - applied/kernel/core.c
	repository_is_unchanged
}

test_a_hunk_that_would_land_in_another_function_is_merged() {
	moved_on '16s/int b/long b/'
	series format -o mails 2>notices
	[[ $(lines_after_am '6p;18') == 'int d; int changed;' && $(grep -c moved notices) == 0 ]]
}

test_a_merge_into_a_function_of_another_name_is_pointed_out() {
	moved_on 's/second/renamed/'
	series format -o mails 2>notices
	grep -F 'the merge moved a change to kernel/core.c: renamed()' notices
}

test_a_patch_that_the_kernel_has_is_left_out() {
	moved_on '3s/.*/\tint later;/'
	series format -o mails 2>notices
	grep 'left out "later"' notices
	[[ $(wc -l <mails/series) == 1 && $(lines_after_am 3) == 'int later;' ]]
}

test_format_continues_from_a_resolved_conflict() {
	moved_on '18s/int d/long d/'
	echo mine >>tree/README
	refuses 2 uncommitted series format -o mails
	git -C tree checkout -q README
	refuses 2 'toy/toy-change-zo-s-line conflicts with this kernel, in kernel/core.c' \
		series format -o mails
	[[ ! -e mails ]]
	refuses 2 'under way' series format -o mails
	git -C tree am --abort
	refuses 2 'git am --continue' series format -o mails
	echo ported >>tree/kernel/new.c
	resolve_as resolved
	series format -o mails
	[[ $(lines_after_am '3p;18') == 'int later; int resolved;' ]]
	grep -x ported applied/kernel/new.c
	git -C applied log --format=%B | grep -x '# Not a comment.'
	[[ $(cat mails/* | grep -c ^Topic:) == 0 ]]
	repository_is_unchanged

	# The resolution is for that patch alone.
	sed -i 's/int changed/int changed_again/' "$patch"
	refuses 2 conflicts series format -o again
	git -C tree am --skip
	series format -o again 2>notices
	grep 'left out "toy: Change' notices
	[[ $(<again/series) == 0001-later.patch ]]
}

test_format_checks_nothing_out_in_the_lab_s_tree() {
	moved_on ''
	git -C lab-tree checkout -q stock
	sed -i 's/^-\tint d;/-\tint absent;/' "$patch"
	refuses 2 'does not apply' repo/scripts/series format 7.3 -o mails
	[[ $(git -C lab-tree branch --show-current) == stock ]]
}

test_a_new_version_is_carried_through_its_conflicts() {
	moved_on '18s/int d/long d/; 5s/int c/long c/'
	cp repo/patches/{7.3,7.2}.series
	local version=7.2
	refuses 2 'on the branch series-7.2' series import
	git -C tree am --abort
	refuses 2 aborted series export
	refuses 2 'export 7.2' series import
	refuses 2 'under way' series export
	resolve_as resolved
	refuses 1 'series-7.2 is not exported' repo/scripts/series status
	series export
	diff -r -x .git -x __pycache__ -x '7.2*' before repo/
	grep 'int resolved' repo/patches/7.2/toy/toy-*.patch
	grep 'long c' repo/patches/7.2/toy/later.patch
	rm repo/scripts/lab
	comes_back
}

test_export_moves_the_series_to_the_kernel_that_it_was_merged_with() {
	moved_on '16s/int b/long b/'
	series import 2>notices
	grep 'had to be merged' notices
	series import
	repository_is_unchanged
	[[ $(series export) == "wrote ${patch#repo/}" ]]
	grep 'long b' "$patch"
	rm repo/scripts/lab
	comes_back
}
