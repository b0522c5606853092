# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# --topic fixes, and the tags that come from a tree's history. The helpers are in the other files.

# listed PATCH SERIES [LINE...]
listed() {
	printf '%s\n' "[\"$1\"]" "series = \"fixes-$2\"" 'affected = "Seen on 1.0."' \
		'conditions = "Always."' 'test = "None."' "${@:3}" >>repo/patches/fixes.toml
	cover "fixes-$2" "Text of $2."
}

queue() {
	sed 's/^[0-9]*-//; s/\.patch$//' "$1/series" | xargs
}

test_fixes_go_to_each_tree_with_their_tests() {
	topics
	cover base 'Prefix: RFC'
	listed base/two core 'carries = ["top/four"]' 'stable = true'
	listed base/one core 'needs = "base/two"'
	listed middle/three arch
	series format -o mails --topic fixes
	[[ $(cd mails && echo *) == 'fixes-arch fixes-core' ]]
	[[ $(queue mails/fixes-core) == 'two one four' && $(queue mails/fixes-arch) == three ]]
	grep -Fx 'Subject: [PATCH 0/3] About fixes-core' mails/fixes-core/0000-*
	[[ $(grep -l '^Cc: stable@' mails/*/*) == mails/fixes-core/0001-two.patch ]]
	git -C tree checkout -q stock
	git -C tree am --empty=drop "$PWD"/mails/fixes-core/*.patch
	diff <(git -C tree log -1 --format=%B HEAD~2 | xargs) - \
		<<<'two Affected: Seen on 1.0. Conditions: Always. Test: None. Cc: stable@vger.kernel.org'
	git -C tree log -1 --format=%B HEAD^ | grep -F 'must be applied after "two"'

	[[ $(posted --topic fixes-core) == 'two one four' ]]
	[[ $(posted --topic base --topic fixes-arch) == 'one two' ]]
	[[ $(queue mails/fixes-arch) == three && $(cat mails/*.patch | grep -c stable@) == 0 ]]
}

test_a_backport_gets_only_its_own_fixes() {
	topics
	listed base/one core
	listed base/two core 'carries = ["top/four"]'
	listed middle/three arch
	grep -v 'two\|three' repo/patches/7.3.series >repo/patches/6.12.series
	version=6.12 series format -o mails --topic fixes --base stock 2>notices
	[[ $(ls mails) == fixes-core && $(queue mails/fixes-core) == one ]]
	grep stable-kernel-rules notices
}

test_no_series_of_fixes_is_written_over_other_mails() {
	topics
	listed base/one core
	listed middle/three arch
	mkdir -p mails/fixes-arch
	echo mine >mails/fixes-arch/0001-three.patch
	refuses 2 'fixes-arch holds other mails' series format -o mails --topic fixes
	[[ $(find mails -type f -exec cat {} +) == mine ]]
}

test_a_bad_list_of_fixes_is_named() {
	local line error
	topics
	while IFS='|' read -r line error; do
		rm -f repo/patches/fixes.toml
		listed base/one core "$line"
		refuses 2 "$error" series format -o bad --topic fixes
	done <<-'EOF'
		stabel = true|base/one has the unknown key 'stabel'
		stable = "no"|'stable' must be a bool
		carries = ["top/renamed"]|names top/renamed, which is in no version's series
		["base/two"]|base/two lacks 'series'
		stable =|fixes.toml: Invalid value (at line 6
	EOF
	[[ ! -e bad ]]
}

test_the_submitter_hears_of_security_fixes_and_their_reproducers() {
	topics
	listed base/one core 'security = "It hangs."' 'reproducer = "top/four"'
	listed middle/three arch
	posted --topic fixes-core 2>notices
	grep -F '"one" may be a security fix. It hangs.' notices
	grep 'security-bugs.rst asks' notices
	[[ $(grep -c security letter) == 0 ]]
	posted --topic top 2>notices
	grep -F '"four" would publish a reproducer' notices
	posted --topic fixes-arch 2>notices
	[[ $(grep -c security-bugs notices) == 0 ]]
}

# A history in which "culprit" wrote two lines and "bystander" one, and a fix of those three.
# A second fix only adds a line, and a third changes one that is as old as the history.
history() {
	toy
	git -C tree reset -q --hard stock
	series export
	git -C tree checkout -q stock
	sed -i '4s/.*/\tint near;/' tree/kernel/core.c && commit bystander
	sed -i '5,6s/;/ = 1;/' tree/kernel/core.c && commit 'core: The "culprit"'
	sed -i '19s/;/ = 1;/' tree/kernel/core.c && commit neighbour
	sed -i '8s/;/ = 1;/' tree/kernel/core.c && commit latest
	series import --base stock
	sed -i '4,6s/;/ + 1;/' tree/kernel/core.c && commit $'change\n\nTopic: toy'
	sed -i '19a\\tcheck();' tree/kernel/core.c && commit add
	sed -i '16s/;/ + 1;/' tree/kernel/core.c && commit ancient
	series export
	for name in change add ancient; do listed "toy/$name" core; done
}

# tag_of REV
tag_of() {
	echo "Fixes: $(git -C tree rev-parse "$1" | cut -c1-12) (\"$(git -C tree log -1 --format=%s "$1")\")"
}

test_history_gives_a_base_commit_and_proposes_fixes_tags() {
	history
	posted --topic fixes-core 2>notices
	grep -x "base-commit: $(git -C tree rev-parse stock)" letter
	diff <(grep ^Fixes: mails/0001-*) <(tag_of stock~2; tag_of stock~3)
	diff <(grep ^Fixes: mails/0002-*) <(tag_of stock~1)
	[[ $(grep -c ^Fixes: mails/0003-*) == 0 ]]
	grep -F '"ancient" needs a Fixes: tag' notices
	grep -Fx "$(tag_of stock~2)" notices
	grep 'on no remote branch' notices

	# A proposal is no tag until the submitter has made it one.
	git -C tree checkout -q -b applied stock
	git -C tree am --empty=drop "$PWD"/mails/*.patch
	[[ $(git -C tree log | grep -c Fixes:) == 0 ]]
	sed -i "1a\\\\n$(tag_of stock~3)" repo/patches/7.3/toy/change.patch
	git -C tree tag v1 stock
	posted --topic fixes-core 2>notices
	diff <(sed '/^---$/q' mails/0001-* | tail -n 2 | head -n 1) <(tag_of stock~3)
	[[ $(grep -c ^Fixes: mails/0001-*) == 1 && $(grep -c 'remote branch' notices) == 0 ]]
}

test_a_shallow_clone_s_first_commit_is_not_blamed() {
	history
	mv tree full
	git clone -q --depth 3 -b stock "file://$PWD/full" tree
	posted --topic fixes-core 2>notices
	grep -x "base-commit: $(git -C full rev-parse stock)" letter
	grep -F '"change" needs a Fixes: tag' notices
	diff <(cat mails/* | grep ^Fixes:) <(tag_of stock~1)
}

test_without_history_no_commit_is_named() {
	topics
	listed toy/toy-change-zo-s-line core
	posted --topic fixes-core 2>notices
	[[ $(grep -cE '^(base-commit|Fixes):' letter) == 0 ]]
	tr '\n' ' ' <notices | grep 'no history.*lack base-commit:.*no Fixes: tags'
}

# real_fixes VERSION: git itself applies each series to stock, and each fix in it alone
real_fixes() {
	local dir mail each needed notices count=0
	copy_both "$1"
	repo/scripts/series format "$1" --topic fixes -o mails --tree tree 2>notices
	notices=$(tr '\n' ' ' <notices)
	[[ $notices == *'may be a security fix'* && $notices != *'would publish'* ]]
	for dir in "$PWD"/mails/*/; do
		git -C tree checkout -q --detach stock
		git -C tree am -q --empty=drop "$dir"*.patch
		git -C tree checkout -q --detach stock
		for mail in "$dir"*.patch; do
			grep -q '^Affected: ' "$mail" || continue
			count=$((count + 1))
			# What stable-kernel-rules.rst allows
			if grep -q '^Cc: stable@' "$mail"; then
				(($(sed -n '/^diff --git/,$p' "$mail" | wc -l) <= 100))
			fi
			needed=$(tr '\n' ' ' <"$mail" | sed -n 's/.*must be applied after "\([^"]*\)".*/\1/p')
			for each in "$dir"*.patch; do
				[[ ! $needed || $(git mailinfo /dev/null /dev/null <"$each") != *"$needed"* ]] ||
					cat "$each"
			done | cat - "$mail" | git -C tree apply --cached --check
		done
	done
	[[ $(cat mails/*/*.patch | grep -c '^Subject: .RFC') == 0 ]]
	((count == $(sed -n 's/^\["\(.*\)"\]$/\1/p' repo/patches/fixes.toml |
		grep -cxFf - "repo/patches/$1.series")))
}

test_real_fixes_apply_alone() {
	real_fixes 7.3
}

test_real_fixes_for_6_12_do_too() {
	real_fixes 6.12
}

test_real_fixes_for_6_1_do_too() {
	real_fixes 6.1
}
