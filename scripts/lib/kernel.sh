# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # scripts/lab sets the options
# Kernel sources and builds. Reads $version, $flavour, $tree and the architecture's settings.

declare -A KERNEL_SUITE=([7.3]=trixie-backports [6.12]=trixie [6.1]=bookworm)

require_version() {
	[[ $tree || ${KERNEL_SUITE[${version:-none}]:-} ]] ||
		die "no kernel version '$version'; there is: ${VERSIONS[*]}"
}

fetch_kernel() {
	local dir=$1
	apt_open host "${KERNEL_SUITE[$version]}"
	private_apt download "linux-source-$version"
	echo "unpacking"
	dpkg-deb --fsys-tarfile "$APT"/archives/*.deb |
		tar -xO "./usr/src/linux-source-$version.tar.xz" |
		tar -C "$dir" -xJ --strip-components=1
	echo "putting it under git"
	cd "$dir" || return
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
	git init -q -b stock
	git config gc.auto 0
	printf '%s\n' /.complete '/.lab-*' >>.git/info/exclude
	# Debian's tarball ignores every top-level file, which would hide new work from git.
	sed -i '/^# Debian packaging: ignore everything/,$d' .gitignore
	# One pack instead of 90,000 loose objects.
	git -c core.bigFileThreshold=1 -c pack.compression=1 add -f .
	git -c user.name=linux-source -c user.email= commit -q -m \
		"Debian's $(basename "$APT"/archives/*.deb .deb)"
}

# Prints the git tree that holds Debian's source, unpatched, on the branch "stock".
stock_tree() {
	local dir=$CACHE/linux/$version/stock
	require_version
	need git:git xz:xz-utils
	cached "$dir" "fetching linux-source-$version (170 MB)" fetch_kernel
	echo "$dir"
}

# The lab's own tools come from this tree, whichever version is being tested.
newest_tree() {
	version=${VERSIONS[0]} stock_tree
}

add_worktree() {
	git -C "$1" worktree prune
	git -C "$1" worktree add --force --detach "$2" stock
}

make_commit() {
	"$TOP/scripts/series" commit "$version" >"$1/id"
}

# Prints the series' last commit in the stock tree. Making it takes seconds, and every boot asks.
series_commit() {
	local dir
	dir=$CACHE/series/$version-$(tar -C "$TOP" -c --sort=name --mtime=@0 --exclude=__pycache__ \
		Documentation arch include kernel mm patches selftests tools/perf scripts/series{,lib} |
		digest "$(stat -c %y "$(stock_tree)/.complete")")
	cached "$dir" "applying the series to Linux $version" make_commit
	cat "$dir/id"
}

# check_out DIR COMMIT
check_out() {
	[[ $(cat "$1/.lab-commit" 2>/dev/null) == "$2" ]] && return
	# Under the lab's lock, git's own can only be left from an interrupted run.
	rm -f "$1/.lab-commit" "$(git -C "$1" rev-parse --absolute-git-dir)/index.lock"
	git -C "$1" checkout -q --force --detach "$2"
	echo "$2" >"$1/.lab-commit"
}

# patched_tree NAME: prints a tree that follows the repository, uncommitted edits included
patched_tree() {
	local stock commit dir=$CACHE/linux/$version/$1
	need python3:python3
	stock=$(stock_tree)
	commit=$(series_commit)
	cached "$dir" "checking out Linux $version ($1)" add_worktree "$stock"
	locked "tree-$version-$1" check_out "$dir" "$commit"
	echo "$dir"
}

# Prints the patched source, for reading and for quick builds. Long builds have a tree of
# their own, which must hold still until they end.
source_tree() {
	if [[ $tree ]]; then echo "$tree"; else patched_tree source; fi
}

# Sets $src and $obj for kmake. Call it under long_build.
open_kernel() {
	[[ $tree || $flavour == stock ]] || is_covered ||
		die "the series for $version does not cover $arch"
	need make:make gcc:gcc flex:flex bison:bison bc:bc perl:perl rsync:rsync \
		/usr/include/gelf.h:libelf-dev
	need_compiler
	need_config_tools
	if [[ $tree ]]; then
		src=$tree
	elif [[ $flavour == stock ]]; then
		src=$(stock_tree)
	else
		src=$(patched_tree patched)
	fi
	obj=$src/.lab-$arch${variant:+-$variant}
	[[ $tree || $cross != "$TRIPLET-" ]] && obj=$(objects "kernel${variant:+-$variant}")
	return 0
}

# objects NAME: prints where this choice of kernel and compiler keeps the objects of NAME
objects() {
	echo "$CACHE/objects/$1-$version-$arch-$(digest "$tree" "$cross" </dev/null)"
}

long_build() {
	locked "build-$version" "$@"
}

# resumable DIR CMD...: run a build whose objects are in DIR
resumable() {
	local dir=$1 started=$1/.lab-started status=0
	shift
	mkdir -p "$dir"
	# A build that was killed may have left half-written files that look up to date.
	[[ -e $started ]] && find "$dir" -type f -newer "$started" -delete
	touch "$started"
	"$@" || status=$?
	((status > 128)) || rm "$started"
	return "$status"
}

kmake() {
	make -C "$src" O="$obj" ARCH="$KARCH" CROSS_COMPILE="$cross" LOCALVERSION= -j"$JOBS" \
		KBUILD_BUILD_USER=lab KBUILD_BUILD_HOST=lab "${config_tools[@]}" "$@"
}

# A stock kernel's first build starts from the patched kernel's objects. Kbuild's records hold
# relative paths, so it compiles only what depends on a file that the series has ever changed.
borrow_objects() {
	local patched=$CACHE/linux/$version/patched built
	built=("$patched/${obj##*/}"/.lab-built-*)
	[[ $flavour == stock && ! -e $obj && ${built[*]} ]] || return 0
	(cd "$patched" && find . -name '.lab-*' -prune -o -type f -newer .complete -print0) |
		(cd "$src" && xargs -0r touch -c)
	rsync -a --delete --exclude='/.lab-*' "$patched/${obj##*/}/" "$obj.new"
	mv "$obj.new" "$obj"
}

compile_kernel() {
	borrow_objects
	mkdir -p "$obj"
	configure_kernel
	resumable "$obj" kmake "${IMAGE##*/}" modules_prepare
	# The guest gets no module but ours, which link against the image alone.
	cp "$obj/vmlinux.symvers" "$obj/Module.symvers"
}

kernel_source_state() {
	git -C "$src" ls-tree HEAD | grep -vE '\s(tools|Documentation)$'
}

# Brings $obj up to date. Asking Kbuild costs seconds even when there is nothing to do.
update_kernel() {
	local state=
	open_kernel
	[[ $tree ]] ||
		state=$(wanted_options | digest "$("${cross}gcc" --version)" "$(kernel_source_state)")
	[[ $state && -e $obj/.lab-built-$state ]] && return
	rm -f "$obj"/.lab-built-*
	logged "building ${tree:-Linux $version $flavour} for $arch${variant:+ ($variant)}" \
		compile_kernel
	touch "$obj/.lab-built-$state"
}
