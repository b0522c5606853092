# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Cover letters, recipients and the quilt queue. The helpers are toy.sh's and real.sh's.

# cover TOPIC LINE...
cover() {
	mkdir -p "repo/patches/7.3/$1"
	printf '%s\n' "About $1" '' "${@:2}" >"repo/patches/7.3/$1/cover.txt"
}

# The toy series, then two patches of "base", and one each of "middle" and "top"
topics() {
	local name
	toy
	for name in base/one base/two middle/three top/four; do
		echo "$name" >"tree/kernel/${name#*/}.c"
		commit "${name#*/}"$'\n\nTopic: '"${name%/*}"
		cover "${name%/*}" "Text of ${name%/*}."
	done
	cover toy 'Text of toy.'
	series export
}

# posted OPTION...: format, leave the mail with the letter's text in "letter", and print the queue
posted() {
	rm -rf mails
	series format -o mails "$@" >/dev/null
	cp "$(printf '%s\n' mails/*.patch | head -n 1)" letter
	sed 's/^v[0-9]*-//; s/^[0-9]*-//; s/\.patch$//' mails/series | xargs
}

# Runs of white space count as one space.
letter_says() {
	tr -s '[:space:]' ' ' <letter | grep -qF -- "$1" || { cat letter && false; }
}

test_a_topic_brings_what_it_requires() {
	topics
	cover top 'Requires: middle'
	cover middle 'Requires: base/one'
	[[ $(posted --topic top) == 'one three four' ]]
	letter_says 'Patch 1: borrowed from the series "About base"'
	letter_says 'Patch 2: borrowed from the series "About middle"'
	letter_says 'An LLM wrote'
	[[ $(grep -c Requires letter) == 0 ]]
	cover base 'Requires: top'
	[[ $(posted --topic top) == 'one three four' ]]
	cover middle 'Requires: absent'
	refuses 2 'patches/7.3/middle/cover.txt requires absent' series format -o bad --topic top
}

test_a_requirement_that_was_merged_is_left_out() {
	topics
	cover top 'Requires: base'
	[[ $(posted --topic top) == 'one two four' ]]
	letter_says 'Patches 1-2: borrowed'
	[[ $(posted --topic top --base HEAD~2) == four ]]
	letter_says 'on top of "About base"'
}

test_one_name_stands_for_several_topics() {
	topics
	cover both 'Includes: base top' 'Prefix: next' 'Text of both.'
	cover top 'Warning: think first' 'Text of top.'
	[[ $(posted --topic both 2>warnings) == 'one two four' ]]
	letter_says '[PATCH next 0/3] About both'
	letter_says 'Text of both. Patches 1-2: About base'
	letter_says '= Text of top.'
	grep 'think first' warnings
	[[ $(grep -c 'think first' letter) == 0 ]]
	refuses 2 'top, both' series format -o bad --topic absent
}

test_several_topics_make_one_series() {
	topics
	cover top 'Requires: base/one' 'Text of top.'
	cover middle 'Requires: base/one top' 'Text of middle.'
	[[ $(posted --topic top --topic middle --topic top) == 'one three four' ]]
	letter_says '[PATCH 0/3] About top, and more'
	letter_says 'Patch 2: About middle'
	letter_says '= Text of top.'
	[[ $(grep -c 'borrowed from' letter) == 1 ]]
	refuses 2 "no topic 'absent'" series format -o bad --topic absent --topic top
}

test_a_single_patch_has_its_letter_below_the_message() {
	topics
	cover top 'Text of Zoë.'
	posted --topic top
	[[ $(cd mails && echo *) == '0001-four.patch series' ]]
	grep -x 'Subject: \[PATCH\] four' letter
	grep -x 'Content-Type: text/plain; charset=UTF-8' letter
	letter_says '--- Text of Zoë. An LLM wrote'
	git -C tree checkout -q stock
	git -C tree am "$PWD/letter"
	[[ $(git -C tree log -1 --format=%B) == four && -s tree/kernel/four.c ]]
}

test_a_reroll_is_numbered_and_signed_only_on_request() {
	topics
	git -C tree config format.signOff true
	[[ $(posted --topic base) == 'one two' ]]
	[[ $(cat mails/* | grep -c Signed-off-by) == 0 ]]
	[[ $(posted --topic base -v 3 -s) == 'one two' ]]
	letter_says '[PATCH v3 0/2] About base'
	grep -x 'Signed-off-by: Submitter <submitter@example.org>' mails/v3-0002-two.patch
	refuses 2 "'0' is not a positive number" series format -o bad -v 0
}

test_a_feature_is_a_request_for_comments() {
	topics
	cover top 'Prefix: next RFC' 'Requires: base'
	cover both 'Includes: middle top'
	posted --topic top -v 2
	letter_says '[RFC PATCH next v2 0/3]'
	posted --topic both
	letter_says '[RFC PATCH 0/4]'
	posted --topic base --topic top
	letter_says '[RFC PATCH 0/3]'
	posted --topic base
	letter_says '[PATCH 0/2]'
}

test_a_cover_quotes_the_docs_as_they_are_now() {
	topics
	mkdir repo/docs
	cat >repo/docs/page.md <<-EOF
		## Other
		| Not | This |
		|---|---|
		| no | 0 |

		## Figures
		\`\`\`sh
		# a comment
		\`\`\`
		| Who | What | Share |
		|---|--:|---|
		| \`top\` | [Zoë](x.md) \\| me | 12% |
		| base | $(seq -s ' ' 60) | 34% |

		## Empty
		## Last
		| Nor | This |
		|---|---|
		| no | 0 |
	EOF
	cover top 'Table: docs/page.md | Figures'
	posted --topic top
	letter_says 'top Zoë | me 12% base 1 2 3'
	letter_says '58 59 60'
	grep -x 'Content-Type: text/plain; charset=UTF-8' letter
	[[ $(sed -n '/Who/,/60/p' letter | wc -L) -le 75 ]]

	# As an editor on Windows saves it
	sed -i '1s/^/\xef\xbb\xbf/; s/12%/56%/; s/$/\r/' repo/docs/page.md
	cover top 'Table: docs/page.md | Figures | top'
	posted --topic top
	letter_says '- Zoë | me 56% An LLM'
	cover top 'Table: docs/page.md | Other'
	posted --topic top
	letter_says 'Not This'

	cover top 'Table: docs/page.md | Empty'
	refuses 2 "page.md has no table under the heading 'Empty'" series format -o bad --topic top
	cover top 'Table: docs/page.md | Figures | absent'
	refuses 2 "no row 'absent'" series format -o bad --topic top
	cover top 'Table: docs/absent.md | Figures'
	refuses 2 'docs/absent.md does not exist' series format -o bad --topic top
	[[ ! -e bad ]]
}

# header NAME MAIL
header() {
	python3 -c 'import email.policy, sys
print(email.message_from_file(sys.stdin, policy=email.policy.default)[sys.argv[1]])' "$1" <"$2"
}

maintainers() {
	mkdir tree/scripts
	cp ../linux/scripts/get_maintainer.pl tree/scripts
	cat >tree/MAINTAINERS <<-EOF
		FOUR
		M:	"Maintainer, Zoë" <four@example.org>
		R:	Reviewer (of four) <reviewer@example.org>
		L:	list@example.org (moderated for non-subscribers)
		S:	Supported
		F:	kernel/four.c

		ONE
		M:	Other <one@example.org>
		F:	kernel/one.c
	EOF
}

test_recipients_come_from_the_tree() {
	topics
	maintainers
	git -C tree config format.to stranger@example.org
	posted --topic top
	for mail in mails/*.patch; do
		[[ $(header To "$mail") == '"Maintainer, Zoë" <four@example.org>' ]]
		[[ $(header Cc "$mail") == *'<reviewer@example.org>, list@example.org' ]]
	done
	sed -i 's/four@/successor@/' tree/MAINTAINERS
	posted --topic top
	[[ $(header To letter) == *successor@* ]]
	rm tree/MAINTAINERS
	refuses 2 get_maintainer.pl series format -o bad --topic top
}

test_a_backport_has_its_own_cover_and_no_recipients() {
	topics
	maintainers
	cp repo/patches/{7.3,6.12}.series
	local version=6.12
	refuses 2 'patches/6.12/cover.txt does not exist' series format -o bad --base stock
	mkdir repo/patches/6.12
	printf '%s\n' 'About 6.12' '' 'For distributions.' >repo/patches/6.12/cover.txt
	posted --base stock
	letter_says '[PATCH 6.12 0/5] About 6.12'
	letter_says 'For distributions. An LLM wrote'
	posted --base stock --topic top
	letter_says 'a backport to Linux 6.12'
	[[ $(cat mails/* | grep -cE '^(To|Cc):') == 0 ]]
}

test_a_backport_s_topic_may_require_more() {
	topics
	grep -v middle repo/patches/7.3.series >repo/patches/6.12.series
	mkdir -p repo/patches/6.12/top
	echo base/two >repo/patches/6.12/top/requires.txt
	[[ $(posted --topic top) == four ]]
	local version=6.12
	[[ $(posted --base stock --topic top) == 'two four' ]]
	letter_says 'Patch 1: borrowed'
	refuses 2 "no topic 'middle' for 6.12" series format -o bad --base stock --topic middle
	echo middle >>repo/patches/6.12/top/requires.txt
	refuses 2 '6.12/top/requires.txt requires middle' series format -o bad --base stock --topic top
}

test_format_keeps_another_quilt_queue() {
	toy
	mkdir mails
	echo mine.diff >mails/series
	refuses 2 'such as series' series format -o mails
	[[ $(ls mails) == series ]]
	grep -x mine.diff mails/series
}

test_real_covers_are_complete() {
	local topic
	copy_both
	for topic in repo/patches/7.3/*/cover.txt; do
		topic=$(basename "${topic%/*}")
		posted --topic "$topic" >/dev/null
		letter_says 'An LLM wrote'
		letter_says QEMU
		letter_says hardware
		[[ $(grep -cE '^(Table|Requires|Includes|Warning|Prefix):' letter) == 0 ]]
	done
	[[ $(posted --topic perf | wc -w) == $(grep -c ^perf- repo/patches/7.3.series) ]]
}

test_real_topics_that_add_to_the_kernel_are_requests_for_comments() {
	local topic
	grep -lE '^Adds: (arch|include|kernel|mm)/' "$TOP"/patches/7.3/*/*.patch |
		xargs dirname | sort -u | grep . >features
	while read -r topic; do
		grep -qw '^Prefix:.*RFC' "$topic/cover.txt" || { echo "$topic is not RFC"; false; }
	done <features
}

test_real_recipients_are_get_maintainers() {
	"$TOP/scripts/series" format 7.3 --topic libbpf -o mails
	grep -A3 '^BPF \[LIBRARY\]' ../linux/MAINTAINERS | sed -n 's/^M:.*<\(.*\)>/\1/p' >want
	header To mails/0001-* | grep -Ff want
	header Cc mails/0000-* | grep bpf@
}

test_real_mails_are_a_quilt_queue() {
	local version stock want paths
	for version in "$TOP"/patches/*.series; do
		version=$(basename "$version" .series)
		stock=$("$TOP/scripts/lab" source --stock -k "$version")
		"$TOP/scripts/series" format "$version" -o "$version/patches" >/dev/null
		want=$("$TOP/scripts/series" commit "$version")
		mkdir "$version.want"
		mapfile -t paths < <(git -C "$stock" diff-tree -r --name-only stock "$want")
		git -C "$stock" archive "$want" -- "${paths[@]}" | tar -xC "$version.want"
		git -C "$stock" ls-tree --name-only stock -- "${paths[@]}" |
			xargs git -C "$stock" archive stock -- | tar -xC "$version"
		# dpkg-source allows no fuzz either.
		(cd "$version" && quilt --quiltrc - push -aq --fuzz=0 >/dev/null)
		rm -r "$version"/{patches,.pc}
		git diff --no-index --exit-code "$version.want" "$version"
	done
}
