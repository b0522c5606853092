# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian's packages: installed on the host, or unpacked into the cache.

KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg

# need FILE:PACKAGE...: FILE is a command or an absolute path. Installs what is missing.
need() {
	local pair file files=() packages=() sudo=()
	for pair; do
		file=${pair%:*}
		[[ $file == /* && -e $file ]] || command -v "$file" >/dev/null ||
			{ files+=("$file"); packages+=("${pair##*:}"); }
	done
	((${#packages[@]})) || return 0
	if [[ ${LAB_INSTALL:-yes} == no ]] || ! command -v apt-get >/dev/null; then
		die "missing: ${files[*]} (Debian's packages: ${packages[*]})"
	fi
	say "about to install with apt-get: ${packages[*]} (LAB_INSTALL=no forbids it)"
	if ((EUID)); then
		sudo -v || die "that needs root: apt-get install ${packages[*]}"
		sudo=(sudo)
	fi
	locked apt logged "installing ${#packages[@]} packages" apt_install
}

apt_install() {
	local output
	# apt can wait for dpkg's lock, but not for the one on its own lists.
	until output=$("${sudo[@]}" env LC_ALL=C apt-get update 2>&1); do
		echo "$output"
		[[ $output == *"Could not get lock"* ]] || return 1
		sleep 2
	done
	"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=-1 "${packages[@]}"
}

# The name of the host's library directories
host_triplet() {
	uname -m | sed 's/^ppc/powerpc/; s/$/-linux-gnu/'
}

# The address that the system's apt uses for Debian's archive
mirror() {
	local uri
	# shellcheck disable=SC2016 # apt expands it
	uri=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
	[[ $uri ]] || die "apt knows no Debian archive: run 'apt-get update', or set LAB_MIRROR"
	echo "$uri"
}

# apt_open DEBIAN-ARCH|host SUITE...: make a private apt state, which private_apt then uses
apt_open() {
	local debarch=$1 suite uri
	shift
	command -v apt-get >/dev/null || die "missing: apt-get, to fetch Debian's packages"
	[[ $debarch == host ]] && debarch=$(dpkg --print-architecture)
	APT=$(mktemp -d "$CACHE/apt.XXXXXX")
	trap 'rm -rf "$APT"' EXIT
	mkdir -p "$APT/lists/partial" "$APT/archives/partial" "$APT/none"
	: >"$APT/status"
	uri=${LAB_MIRROR:-$(mirror)}
	for suite; do
		case $suite in
		*/source) echo "deb-src [signed-by=$KEYRING] $uri ${suite%/*} main" ;;
		*) echo "deb [signed-by=$KEYRING] $uri $suite main" ;;
		esac
	done >"$APT/sources.list"
	cat >"$APT/apt.conf" <<-EOF
		APT::Architecture "$debarch";
		#clear APT::Architectures;
		APT::Architectures { "$debarch"; };
		APT::Install-Recommends "false";
		APT::Default-Release "";
		APT::Cmd::Pattern-Only "true";
		APT::Sandbox::User "$(id -un)";
		#clear APT::Update::Post-Invoke;
		#clear APT::Update::Post-Invoke-Success;
		Acquire::Languages "none";
		Acquire::Retries "3";
		Debug::NoLocking "true";
		Dir::Cache "$APT";
		Dir::State::lists "$APT/lists";
		Dir::State::status "$APT/status";
		Dir::State::extended_states "$APT/extended_states";
		Dir::Etc::sourcelist "$APT/sources.list";
		Dir::Etc::sourceparts "$APT/none";
		Dir::Etc::preferencesparts "$APT/none";
	EOF
	private_apt update --error-on=any
}

private_apt() {
	(cd "$APT/archives" && apt-get -c "$APT/apt.conf" -y "$@")
}

# apt_unpack DIR: unpack every package that private_apt fetched
apt_unpack() {
	local deb
	for deb in "$APT"/archives/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -C "$1" -x --keep-directory-symlink
		basename "$deb" .deb >>"$1/.packages"
	done
}

# wrap_programs DIR NAME...: make DIR/wrappers/NAME for programs of a newer Debian. They need a
# newer C library than the host's, and so its loader too.
wrap_programs() {
	local libs name
	libs=$1/usr/lib/$(host_triplet)
	mkdir "$1/wrappers"
	for name in "${@:2}"; do
		printf '#!/bin/sh\nexec %q --library-path %q %q "$@"\n' \
			"$libs"/ld*.so.? "$libs" "$1/usr/bin/$name" >"$1/wrappers/$name"
		chmod +x "$1/wrappers/$name"
	done
}
