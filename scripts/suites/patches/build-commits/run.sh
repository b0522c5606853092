# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=scripts/guest/ktap.sh disable=SC2154,SC2317
source "$KTAP_HELPERS"
# shellcheck source=scripts/touched/touched.sh
source "$TOP/scripts/touched/touched.sh"

# links KIND TREE [FILE...]: KIND is kernel or perf
links() {
	local here tip stock
	here=$("$1_result" "$arch" "${@:2}")
	tip=$("$1_result" "$arch" "$TIP")
	stock=$("$1_result" "$arch" stock)
	resolves "$here" "$tip" "$stock"
	echo "$arch: $1, $(wc -l <"$here/built") objects"
}

# builds FROM TO [users]: build TO wherever it differs from FROM; and the users of its headers
builds() {
	local dir more=()
	for arch in "${ALL_ARCHES[@]}"; do
		is_covered || continue
		cross='' && load_arch
		if [[ $(kernel_files "$1" "$2") ]]; then
			[[ ! ${3:-} ]] || mapfile -t more < <(
				kernel_files "$1" "$2" --diff-filter=M |
				includers "$2" "arch/$KARCH" kernel)
			links kernel "$2" "${more[@]}"
		fi
		# The programs' patches hold nothing that is particular to the other architectures.
		[[ " ${ARCHES[*]} " == *" $arch "* ]] || continue
		if [[ $(changed "$1" "$2" -- 'tools/perf/*'{.c,.h,Build}) ]]; then
			more=()
			[[ ! ${3:-} || $arch != "$ONE_ARCH" ]] || mapfile -t more < <(
				changed "$1" "$2" --diff-filter=M tools/perf |
				includers "$2" tools/perf)
			links perf "$2" "${more[@]}"
		fi
		if [[ $(changed "$1" "$2" tools/lib/bpf) && $arch == "$ONE_ARCH" ]]; then
			libbpf_builds "$arch" "$2"
			echo "$arch: libbpf"
		fi
		for dir in $(selftest_directories "$1" "$2"); do
			selftests_build "$arch" "$2" "$dir"
			echo "$arch: $dir"
		done
	done
}

list_topics() {
	PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$TOP/scripts \
		python3 topics.py "$version" "$STOCK" >topics
}

must "each topic applies alone" list_topics

while read -r commit subject <&3; do
	must "$subject" builds "$commit^" "$commit" users
done 3< <(kgit log --reverse --format='%H %s' "stock..$TIP")

while read -r topic commit <&3; do
	must "$topic alone" builds stock "$commit"
done 3<topics
ktap_done
