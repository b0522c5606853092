# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# --in: the user's files, on their way to /lab/work.

# add_input PATH
add_input() {
	local path other
	path=$(existing --in "$1")
	[[ -r $path && (-f $path || -d $path) ]] || die "--in: '$1' is no readable file or directory"
	for other in "${inputs[@]}"; do
		[[ $other != "$path" ]] || return 0
		[[ ${other##*/} != "${path##*/}" ]] ||
			die "--in: $other and $path would both be /lab/work/${path##*/}"
	done
	inputs+=("$path")
}

# input_at PATH: prints the host's file that the guest will have at this path below /lab/work
input_at() {
	local input path=${1#./}
	for input in "${inputs[@]}"; do
		[[ ${input##*/} == "${path%%/*}" && -e ${input%/*}/$path ]] || continue
		echo "${input%/*}/$path"
		return
	done
	return 1
}

# copy_input PATH DIR: a link is replaced by what it names. One that names nothing stays a link.
copy_input() {
	local name=./${1##*/} pack=(tar -c --null --no-recursion -T -)
	(
		cd "${1%/*}/" &&
			find -L "$name" ! -type l -print0 | "${pack[@]}" --dereference --hard-dereference &&
			find -L "$name" -type l -print0 | "${pack[@]}"
	) | tar -C "$2" -xip --no-same-owner --delay-directory-restore ||
		die "--in: could not copy $1"
	# Only root could remove what is in a read-only directory, and the guest's user is root.
	find "$2/$name" -type d -exec chmod u+w {} +
}
