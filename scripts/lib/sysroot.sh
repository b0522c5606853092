# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # scripts/lab sets the options
# The guests' userland: Debian 12, unmodified. It is also the sysroot for cross builds.

GUEST_PACKAGES=(
	bash busybox coreutils dash diffutils findutils grep mawk sed tar util-linux
	binutils linux-perf python3-minimal sqlite3 xz-utils
	libc6-dev libdw-dev libelf-dev libtraceevent-dev libzstd-dev zlib1g-dev
)

# On the host, an absolute link would lead out of the sysroot.
keep_links_inside() {
	local link
	find "$1" -type l -lname '/*' | while read -r link; do
		ln -sfnr "$1$(readlink "$link")" "$link"
	done
}

fetch_sysroot() {
	local dir=$1 name
	apt_open "$DEBARCH" bookworm
	private_apt install --download-only "${GUEST_PACKAGES[@]}"
	for name in bin sbin lib lib64; do
		mkdir -p "$dir/usr/$name"
		ln -s "usr/$name" "$dir/$name"
	done
	apt_unpack "$dir"
	rm -rf "$dir"/usr/share/{doc,info,locale,man}
	keep_links_inside "$dir"
	ln -s mawk "$dir/usr/bin/awk"
	mkdir -p "$dir"/{dev,proc,sys,tmp,lab,opt,root,run}
	printf '%s\n' root:x:0:0::/root:/bin/bash nobody:x:65534:65534::/:/bin/sh >"$dir/etc/passwd"
	printf '%s\n' root:x:0: nogroup:x:65534: >"$dir/etc/group"
}

sysroot() {
	local dir
	dir=$CACHE/sysroot/$arch-$(digest "${GUEST_PACKAGES[@]}" </dev/null)
	cached "$dir" "fetching Debian's $DEBARCH userland" fetch_sysroot
	echo "$dir"
}

# Disks are numbered in the order in which they answer, so the kernel finds this one by its ID.
ROOT_DISK_ID=1ab0001a

# make_root_image FILES DIR
make_root_image() {
	local size
	size=$(($(du -sm --apparent-size "$1" | cut -f1) * 5 / 4 + 1024))
	truncate -s $((size + 1))M "$2/root.img"
	printf '%s\n' "label-id: 0x$ROOT_DISK_ID" start=1MiB | sfdisk -q "$2/root.img"
	mke2fs -q -F -t ext2 -b 4096 -E offset=1048576 -d "$1" "$2/root.img" "${size}M"
}

root_image() {
	local from
	need mke2fs:e2fsprogs sfdisk:fdisk
	if ((${#extras[@]})); then
		packages_image
		return
	fi
	from=$(sysroot)
	cached "$from.disk" "making the $arch root image" make_root_image "$from"
	echo "$from.disk/root.img"
}

# Prints the directory that holds the files of the root image, for judging a guest's recording.
guest_files() {
	local dir
	((${#extras[@]})) || { sysroot; return; }
	dir=$(fetched_packages)
	echo "$dir/root"
}
