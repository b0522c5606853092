# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153,SC2154 # shared with the lab
# checkpatch --strict, on the series and its backports as mails, and on the C that stays out of it.
arches=(host)

prepare() {
	local each
	ln -s "$(newest_tree)" "$1/linux"
	for each in "${VERSIONS[@]}"; do
		GIT_AUTHOR_NAME=Submitter GIT_AUTHOR_EMAIL=submitter@example.org \
			"$TOP/scripts/series" format "$each" -o "$1/mails/$each" >/dev/null
	done
}
