# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The real series, on a copy of the repository and the parts of Debian's kernel that it touches.

# copy_tree VERSION DIR
copy_tree() {
	local paths stock
	stock=$(realpath "../linux-$1")
	mapfile -t paths < <(find "$TOP/patches" -name '*.patch' -exec \
		sed -n 's|^+++ b/||p; s|^Adds: ||p' {} + | sort -u)
	git init -q -b stock "$2"
	echo "$stock/.git/objects" >"$2/.git/objects/info/alternates"
	git -C "$stock" ls-tree stock -- .gitattributes "${paths[@]}" |
		git -C "$2" update-index --index-info
	git -C "$2" checkout-index -au
	git -C "$2" commit -qm stock
}

# copy_both [VERSION]
copy_both() {
	mkdir repo
	cp -R "$TOP"/{arch,include,kernel,mm,Documentation,docs,tools,selftests,patches,scripts} \
		"$TOP/README.md" repo
	git -C repo init -q
	copy_tree "${1:-7.3}" tree
}

test_real_series_survive_import_and_export() {
	local version dir head
	copy_both
	mv tree tree-7.3
	for version in 6.12 6.1; do copy_tree $version "tree-$version"; done
	for version in 7.3 6.12 6.1; do
		repo/scripts/series import $version --tree "tree-$version"
		[[ -z $(repo/scripts/series export $version --tree "tree-$version") ]]
	done

	# Empty the repository, and tell the trees so: export must now write every file.
	mv repo before
	mkdir -p repo/patches
	cp -R before/scripts repo
	touch repo/patches/{7.3,6.12,6.1}.series
	for version in 7.3 6.12 6.1; do
		git -C "tree-$version" update-ref "refs/series/$version/synced" stock
		repo/scripts/series export $version --tree "tree-$version"
	done
	find before/patches -maxdepth 3 \( -name '*.txt' -o -name fixes.toml \) -delete
	find before/patches -type d -empty -delete
	# A fix in 7.3 does not rewrite the backports, so it is their commits that must be the same.
	diff -r -I '^@@ ' -x 6.12 -x 6.1 before/patches repo/patches
	for version in 6.12 6.1; do
		diff <(cd "before/patches/$version" && find . | sort) \
			<(cd "repo/patches/$version" && find . | sort)
		head=$(repo/scripts/series commit $version --tree "tree-$version")
		diff <(git -C "tree-$version" log --format=%T%B) \
			<(git -C "tree-$version" log --format=%T%B "$head")
	done
	# This also finds a new file that no patch adds.
	for dir in arch include kernel mm Documentation selftests tools/perf; do
		diff -r "before/$dir" "repo/$dir"
	done
}

test_real_backports_say_what_was_adapted() {
	local file
	for file in "$TOP"/patches/6.*/*/*.patch; do
		sed '/^---$/q' "$file" | grep -q '^\[Backport: ' || { echo "no note in $file"; false; }
	done
}

# mails_give_the_same_tree VERSION
mails_give_the_same_tree() {
	local want
	copy_both "$1"
	repo/scripts/series format "$1" -o mails --tree tree
	[[ -s mails/0000-cover-letter.patch ]]
	if grep -E '^(Topic|(Signed-off|Reviewed|Tested|Acked)-by):|\*\*\* .* HERE' mails/*; then
		false
	fi
	[[ $(grep -L '^Assisted-by: LLM' mails/*.patch) == mails/0000-cover-letter.patch ]]
	want=$(repo/scripts/series commit "$1" --tree tree)
	git -C tree am --empty=drop "$PWD"/mails/*.patch
	git -C tree diff --exit-code "$want" HEAD
}

test_real_mails_give_the_same_tree_through_git_am() {
	mails_give_the_same_tree 7.3
}

test_real_mails_for_6_12_do_too() {
	mails_give_the_same_tree 6.12
}

test_real_mails_for_6_1_do_too() {
	mails_give_the_same_tree 6.1
}

# topics_apply_alone VERSION: the lab is taken away, so that no patch can be merged
topics_apply_alone() {
	local topic
	copy_both "$1"
	rm repo/scripts/lab
	for topic in perf $(cut -d/ -f1 "repo/patches/$1.series" | sort -u); do
		repo/scripts/series format "$1" --topic "$topic" -o "mails/$topic" --tree tree
	done
}

test_real_topics_apply_alone() {
	topics_apply_alone 7.3
}

test_real_topics_for_6_12_do_too() {
	topics_apply_alone 6.12
}

test_real_topics_for_6_1_do_too() {
	topics_apply_alone 6.1
}
