# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the rest of the lab
# The kernel's configuration: the fragments in scripts/config, over nothing or over Debian's own.

# The directory of the fragments beneath any variant, and what Kconfig makes of other options
base_fragments='' base_config=allnoconfig

# Prints the paths of this kernel's fragments.
fragments() {
	local name names=("$base_fragments"{common,"$arch","$version","$arch-$version"})
	[[ $variant != debian ]] || names=()
	for name in "${names[@]}" ${variant:+"$variant" "$variant-$arch"}; do
		[[ ! -e $TOP/scripts/config/$name.config ]] || echo "$TOP/scripts/config/$name.config"
	done
}

# merge_options FILE...: prints their options. The last file to name one decides it.
merge_options() {
	sed -En 's/\s+$//; s/^# (CONFIG_\w+) is not set$/\1=n/; /^CONFIG_/p' "$@" |
		tac | sort -s -u -t= -k1,1
}

wanted_options() {
	local files
	mapfile -t files < <(fragments)
	merge_options "${files[@]}"
}

# Prints what the fragments add to the kernel's command line.
wanted_boot_args() {
	fragments | xargs -d '\n' sed -n 's/^# Boot with: //p' | tr -d '\r' | paste -sd ' '
}

fetch_debian_config() {
	apt_open host "${KERNEL_SUITE[$version]}/source"
	private_apt source --only-source --download-only --diff-only linux
	tar -C "$1" -xf "$APT"/archives/*.debian.tar.xz --strip-components=2 debian/config
}

# Prints the directory of the fragments that Debian builds this version from.
debian_config() {
	local dir=$CACHE/linux/$version/debian-config
	need xz:xz-utils
	cached "$dir" "fetching Debian's configuration of Linux $version" fetch_debian_config
	echo "$dir"
}

fetch_pahole() {
	apt_open host trixie
	private_apt install --download-only pahole
	apt_unpack "$1"
	wrap_programs "$1" pahole
}

# Gets what the configuration needs beyond a compiler, and sets the array $config_tools for kmake.
need_config_tools() {
	config_tools=()
	[[ $variant == debian || $(wanted_options) == *CONFIG_DEBUG_INFO_BTF=y* ]] || return 0
	# Linux 7.3 rejects the BTF that Debian 12's pahole 1.24 makes, and then every BPF program.
	cached "$CACHE/pahole" "fetching pahole" fetch_pahole
	config_tools=(PAHOLE="$CACHE/pahole/wrappers/pahole")
	[[ $variant == debian ]] || return 0
	need openssl:openssl /usr/include/openssl/opensslv.h:libssl-dev cpio:cpio zstd:zstd \
		/usr/include/elfutils/libdw.h:libdw-dev
	debian_config >/dev/null
}

configure_kernel() {
	local wanted=$obj/.lab.config line
	wanted_options >"$wanted"
	if [[ $variant == debian ]]; then
		(cd "$(debian_config)" && merge_options config "${DEBIAN_CONFIGS[@]}" "$wanted") >"$obj/.config"
		kmake olddefconfig
	else
		kmake KCONFIG_ALLCONFIG="$wanted" "$base_config"
	fi
	# Kconfig drops an option in silence. Only a tree without our patches may lack some.
	[[ $flavour == patched && ! $tree ]] || return 0
	grep -v '=n$' "$wanted" | while read -r line; do
		grep -qxF "$line" "$obj/.config" || die "Kconfig did not take $line"
	done
}
