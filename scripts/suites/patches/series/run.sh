# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

export GIT_CONFIG_GLOBAL=/dev/null
export GIT_{AUTHOR,COMMITTER}_NAME=Submitter GIT_{AUTHOR,COMMITTER}_EMAIL=submitter@example.org

for file in fixes.sh mails.sh merge.sh real.sh sharing.sh toy.sh; do
	# shellcheck source=/dev/null
	source "$file"
done

# Each test gets a directory of its own, and ends at the first command that fails.
work=$PWD
for test in $(compgen -A function test_); do
	mkdir "$test"
	name=${test#test_}
	(set -e; cd "$test"; "$test") 2>&1 | sed 's/^/# /' >"$test.log"
	status=${PIPESTATUS[0]}
	((status == 0)) || cat "$test.log"
	ktap_verdict "$status" "${name//_/ }"
	rm -rf "${work:?}/$test"
done
ktap_done
