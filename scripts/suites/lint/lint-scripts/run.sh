# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh
source "$KTAP_HELPERS"

work=$PWD
cd "$TOP" || exit
mapfile -t shell < <(grep -rlE '^#( shellcheck shell=|! ?/(usr/)?bin/(env )?(ba)?sh)' \
	.ci scripts selftests tools --exclude='*.py' --exclude='*.c')
mapfile -t python < <(echo scripts/series; find scripts selftests tools -name '*.py')
mapfile -t typed < <(printf '%s\n' "${python[@]}" | grep -v /tests/)

all_have_spdx() {
	! grep -rL SPDX-License-Identifier arch include kernel mm Documentation patches scripts \
		selftests tools --include='*.'{c,h,S,sh,py,rst,mk,config} --include={Makefile,Kbuild} | grep .
}

set +o pipefail
check shellcheck shellcheck -x "${shell[@]}"
check "ruff check" "$work/ruff" check --no-cache "${python[@]}"
check "ruff format" "$work/ruff" format --no-cache --diff "${python[@]}"
check mypy env MYPYPATH="$work/kunit:scripts:scripts/lib" /usr/bin/mypy --strict \
	--follow-imports=silent --cache-dir="$CACHE/mypy" "${typed[@]}"
check "every source file has its licence" all_have_spdx
ktap_done
