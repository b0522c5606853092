# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A toy kernel, whose two functions have the same body, and a toy series that edits the second.

function_named() {
	printf 'int %s(void)\n{\n' "$1"
	printf '\tint %s;\n' a b c d e f g h
	printf '}\n\n'
}

toy() {
	mkdir -p 'my repo/patches/7.3' 'my repo/scripts' tree/kernel
	cp -R "$TOP"/scripts/series{,lib} 'my repo/scripts'
	ln -s 'my repo' repo
	: >repo/patches/7.3.series
	printf 'Toy\n\nA cover.\n' >repo/patches/7.3/cover.txt
	git -C repo init -q
	{ function_named first; function_named second; } >tree/kernel/core.c
	git -C tree init -q -b stock
	commit base
	series import
	sed -i '18s/.*/\tint changed;/' tree/kernel/core.c
	mkdir -p tree/tools/testing/selftests
	printf '#!/bin/sh\n\xff\r\n' >tree/tools/testing/selftests/é.sh
	chmod +x tree/tools/testing/selftests/é.sh
	seq 20 >tree/kernel/new.c
	commit $'toy: Change Zoë\'s $(line)\n\n# Not a comment.\n\nTopic: toy'
	series export
	patch=repo/patches/7.3/toy/toy-change-zo-s-line.patch
}

commit() {
	git -C tree add -A
	git -C tree commit -q --cleanup=whitespace -m "$@"
}

series() {
	repo/scripts/series "$1" "${version:-7.3}" --tree tree "${@:2}"
}

# refuses STATUS TEXT CMD...
refuses() {
	local output status=0
	output=$("${@:3}" 2>&1) || status=$?
	echo "$output"
	[[ $status == "$1" && $output == *"$2"* && $output != *Traceback* ]]
}

test_bytes_modes_and_message_survive() {
	toy
	cmp repo/selftests/é.sh tree/tools/testing/selftests/é.sh
	[[ -x repo/selftests/é.sh ]]
	git -C tree log -1 --format=%T%B >before
	series import
	git -C tree log -1 --format=%T%B | cmp - before
	[[ -z $(series export) ]]
}

test_status_fails_only_on_unexported_work() {
	toy
	repo/scripts/series status
	echo more >>repo/kernel/new.c
	repo/scripts/series status
	echo more >>tree/kernel/core.c
	refuses 1 uncommitted repo/scripts/series status
	commit 'toy: More'
	refuses 1 'not exported' repo/scripts/series status
	series export
	repo/scripts/series status
	rm -rf tree
	repo/scripts/series status
}

test_import_keeps_work_in_the_tree() {
	toy
	echo mine >tree/kernel/untracked.c
	refuses 2 uncommitted series import
	refuses 2 uncommitted series export
	commit 'toy: Mine'
	refuses 2 'not exported' series import
	echo theirs >>repo/kernel/new.c
	series import --rebase
	grep -x mine tree/kernel/untracked.c
	grep -x theirs tree/kernel/new.c
}

test_export_keeps_work_in_the_repository() {
	toy
	sed -i '1s/.*/repository/' repo/kernel/new.c
	sed -i '20s/.*/tree/' tree/kernel/new.c
	git -C tree commit -qa --amend --no-edit
	series export
	[[ $(sed -n '1p;20p' repo/kernel/new.c | xargs) == 'repository tree' ]]

	cp -R repo/ before
	sed -i '1s/.*/clash/' tree/kernel/new.c
	echo more >>tree/kernel/core.c
	git -C tree commit -qa --amend --no-edit
	refuses 2 'changed here as well as in the tree: kernel/new.c' series export
	diff -r before repo/
}

test_a_dropped_commit_takes_its_files() {
	toy
	git -C tree reset -q --hard stock
	series export
	[[ ! -e $patch && ! -e repo/kernel/new.c && ! -s repo/patches/7.3.series ]]
}

test_a_new_file_is_never_also_a_hunk() {
	toy
	echo more >>tree/kernel/new.c
	commit 'toy: Again'
	refuses 2 'added whole' series export
}

other_kernel() {
	git -C tree checkout -q stock
	cat >tree/kernel/core.c
	commit other
}

test_a_hunk_in_the_wrong_function_is_noticed() {
	toy
	{ function_named second; function_named third; } | other_kernel
	refuses 2 'meant for kernel/core.c: second() lands in kernel/core.c: third()' \
		series import --base stock
}

test_a_point_release_changes_nothing() {
	toy
	{ echo '/* moved */'; function_named first; function_named second; } | other_kernel
	series import --base stock
	[[ -z $(series export) ]]
}

# backport VERSION FROM: a version that starts as a copy of a newer one
backport() {
	version=$1
	cp repo/patches/{"$2","$1"}.series
	[[ $2 == 7.3 ]] || cp -R repo/patches/{"$2","$1"}
	series import --base stock
	adapted=repo/patches/$1/${patch#*7.3/}
}

# amend NOTE: fold the tree's changes into its last commit, and export
amend() {
	git -C tree add -A
	git -C tree log -1 --format=%B | sed "/^\[Backport/,+1d; s/^# Not a/[Backport: $1]\n\n&/" |
		git -C tree commit -q --amend --cleanup=whitespace -F -
	series export
}

comes_back() {
	git -C tree log -1 --format=%T%B >before.log
	series import
	git -C tree log -1 --format=%T%B | cmp - before.log
	[[ -z $(series export) ]]
}

test_another_version_stores_only_what_differs() {
	toy
	cp -R repo/ before
	backport 6.12 7.3
	[[ -z $(series export) ]]
	sed -i '2s/.*/adapted/' tree/kernel/new.c
	git -C tree rm -q tools/testing/selftests/é.sh
	echo own >tree/kernel/own.c
	amend 'Older.'
	comes_back
	diff -r -x '6.12*' -x .git before repo/
	[[ $(head -n 1 "$adapted") == '[Backport: Older.]' ]]
	[[ $(grep -c 'core.c\|Zoë' "$adapted") == 0 ]]

	# A fix to the shared file, and one to the shared message, reach the backport.
	sed -i '20s/.*/fixed/' repo/kernel/new.c
	sed -i '1s/$/!/' "$patch"
	series import
	[[ $(sed -n '2p;20p' tree/kernel/new.c | xargs) == 'adapted fixed' ]]
	[[ $(git -C tree log -1 --format=%s) == *'!' ]]
}

test_an_older_backport_shares_with_a_newer_one() {
	toy
	backport 6.12 7.3
	sed -i '2s/.*/adapted/' tree/kernel/new.c
	amend 'Older.'
	backport 6.1 6.12
	sed -i 's/changed/oldest/' tree/kernel/core.c
	amend 'Oldest.'
	comes_back
	grep -x 'Adapts: 6.12' "$adapted"
	[[ $(grep -c 'new.c\|Older' "$adapted") == 0 ]]
	sed -i 's/^Adapts: .*/Adapts: 6.1/' "$adapted"
	refuses 2 'not a newer version' series import
}

test_a_backport_may_store_a_whole_patch() {
	toy
	backport 6.12 7.3
	mkdir -p "${adapted%/*}"
	sed '/^Adds: tools/d; s/changed/adapted/' "$patch" >"$adapted"
	series import
	grep adapted tree/kernel/core.c
	[[ ! -e tree/tools ]]
}

test_a_commit_dropped_from_a_backport_leaves_the_shared_files() {
	toy
	backport 6.12 7.3
	git -C tree reset -q --hard stock
	series export
	[[ -e $patch && -e repo/kernel/new.c && ! -s repo/patches/6.12.series ]]
}

test_two_diffs_of_one_file_both_apply() {
	toy
	printf '%s\n' 'diff --git a/kernel/core.c b/kernel/core.c' '--- a/kernel/core.c' \
		'+++ b/kernel/core.c' '@@ -17,3 +17,3 @@ int second(void)' $' \tint c;' $'-\tint changed;' \
		$'+\tint twice;' $' \tint e;' >>"$patch"
	series import
	grep twice tree/kernel/core.c
}

test_files_saved_on_windows_read_the_same() {
	toy
	want=$(series commit)
	sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' "$patch" repo/patches/7.3.series
	[[ $(series commit) == "$want" ]]
}

test_bad_input_is_named() {
	toy
	refuses 2 'invalid choice' repo/scripts/series import 2.6
	refuses 2 'not the top of a git tree' repo/scripts/series import 7.3 --tree tree/kernel
	refuses 2 'no topic' series format -o mails --topic absent
	rm repo/kernel/new.c
	refuses 2 'kernel/new.c does not exist' series import
	sed -i 's|^Adds: kernel/|Adds: ../|' "$patch"
	refuses 2 '../new.c' series import
	sed -i '/^---$/d' "$patch"
	refuses 2 "no '---' line" series import
	echo ../outside >repo/patches/7.3.series
	refuses 2 '7.3.series:1' series import
}

test_format_keeps_edited_mails() {
	toy
	series format -o mails
	series format -o mails
	echo edit >>mails/0000-cover-letter.patch
	refuses 2 'holds other mails' series format -o mails
	grep -x edit mails/0000-cover-letter.patch
}
