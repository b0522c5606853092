# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The real series, on a copy of the repository and the parts of Debian's kernel that it touches.

copy_both() {
	local paths
	mkdir repo
	cp -R "$TOP"/{arch,include,kernel,Documentation,docs,tools,selftests,patches,scripts} repo
	git -C repo init -q
	git clone -q --shared --no-checkout "$(realpath ../linux)" tree
	mapfile -t paths < <(sed -n 's|^+++ b/|/|p; s|^Adds: |/|p' repo/patches/*/*.patch)
	git -C tree sparse-checkout set --no-cone /.gitattributes "${paths[@]}"
	git -C tree checkout -q stock
}

test_real_series_survives_import_and_export() {
	copy_both
	repo/scripts/series import 7.3 --tree tree
	# Empty the repository, and tell the tree so: export must now write every file.
	git -C tree update-ref refs/series/7.3/synced stock
	mv repo before
	mkdir -p repo/patches/perf
	cp -R before/scripts repo
	: >repo/patches/7.3.series
	repo/scripts/series export 7.3 --tree tree
	diff -r -I '^@@ ' -x cover.txt before/patches repo/patches
	# This also finds a new file that no patch adds.
	for dir in arch include kernel Documentation selftests tools; do
		diff -r -x stackcheck -x scancheck "before/$dir" "repo/$dir"
	done
}

test_real_mails_give_the_same_tree_through_git_am() {
	copy_both
	repo/scripts/series format 7.3 -o mails --tree tree
	[[ -s mails/0000-cover-letter.patch ]]
	if grep -E '^(Topic|(Signed-off|Reviewed|Tested|Acked)-by):|\*\*\* .* HERE' mails/*; then
		false
	fi
	[[ $(grep -L '^Assisted-by: LLM' mails/*.patch) == mails/0000-cover-letter.patch ]]
	want=$(repo/scripts/series commit 7.3 --tree tree)
	git -C tree am --empty=drop "$PWD"/mails/*.patch
	git -C tree diff --exit-code "$want" HEAD
}

test_real_topics_apply_alone() {
	copy_both
	cut -d/ -f1 repo/patches/7.3.series | sort -u | while read -r topic; do
		repo/scripts/series format 7.3 --topic "$topic" -o "mails/$topic" --tree tree
	done
}
