# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the rest of the lab
# --package: a root image with more of Debian in it. The host fetches the packages, and dpkg
# installs them in a guest, once, so that their maintainer scripts make users, links and data.

# Maintainer scripts count on the essential packages without naming them.
ESSENTIAL_PACKAGES=('?and(?essential,?not(?exact-name(apt)))' usr-is-merged)

# register_packages DIR: tell dpkg in DIR that what private_apt fetched is installed
register_packages() {
	local db=$1/var/lib/dpkg deb name
	mkdir -p "$db"/{info,updates}
	echo 1 >"$db/info/format"
	for deb in "$APT"/archives/*.deb; do
		dpkg-deb -f "$deb" | sed '1a Status: install ok installed'
		echo
		name=$(dpkg-deb -f "$deb" Package)
		[[ $(dpkg-deb -f "$deb" Multi-Arch) != same ]] || name+=:$DEBARCH
		dpkg-deb --fsys-tarfile "$deb" | tar -t --quoting-style=literal |
			sed 's|^\./$|./.|; s|^\.||; s|/$||' >"$db/info/$name.list"
	done >"$db/status"
}

# An emulated guest would spend most of its time in xz.
uncompress_packages() (
	local deb
	cd "$APT/archives" || return
	echo 2.0 >debian-binary
	for deb in *.deb; do
		dpkg-deb --ctrl-tarfile "$deb" >control.tar
		dpkg-deb --fsys-tarfile "$deb" >data.tar
		rm "$deb"
		ar rcS "$deb" debian-binary control.tar data.tar
	done
)

fetch_packages() {
	local root=$1/root
	fetch_sysroot "$root"
	register_packages "$root"
	cp "$root/var/lib/dpkg/status" "$APT/status"
	rm "$APT"/archives/*.deb
	private_apt install --download-only --no-remove "${ESSENTIAL_PACKAGES[@]}" "${extras[@]}"
	# Its scripts make directories and links that others count on, so dpkg installs it afresh.
	private_apt download base-files
	sed -i '/^Package: base-files$/,/^$/d' "$root/var/lib/dpkg/status"
	rm "$root/var/lib/dpkg/info/base-files.list"
	uncompress_packages
	apt_unpack "$root"
	keep_links_inside "$root"
	mkdir "$1/debs"
	mv "$APT"/archives/*.deb "$1/debs"
}

# Prints a directory with the packages in "debs", and all of the guest's files in "root".
fetched_packages() {
	local dir
	dir=$CACHE/sysroot/$arch-$(digest "${GUEST_PACKAGES[@]}" + "${extras[@]}" </dev/null)
	need ar:binutils
	cached "$dir" "fetching ${extras[*]} for $arch" fetch_packages
	echo "$dir"
}

install_packages() {
	make_root_image "$1/root" "$2"
	inputs=("$1/debs") parts=() out='' icount='' append='' cpus=2 memory=2048 timeout=7200
	lasting_root=$2/root.img boot /lab/install-packages
}

# A maintainer script may do less where the kernel lacks something, so each variant has its own.
packages_image() {
	local from dir
	from=$(fetched_packages)
	dir=$from${variant:+-$variant}.disk
	cached "$dir" "installing ${extras[*]} in a guest for $arch" install_packages "$from"
	echo "$dir/root.img"
}
