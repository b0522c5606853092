# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # scripts/lab sets the options
# The kernel's configuration: the fragments in scripts/config, over nothing or over Debian's own.

# Prints the paths of this kernel's fragments.
fragments() {
	local name names=(common "$arch" "$version" "$arch-$version")
	[[ $variant != debian ]] || names=()
	for name in "${names[@]}" ${variant:+"$variant" "$variant-$arch"}; do
		[[ ! -e $TOP/scripts/config/$name.config ]] || echo "$TOP/scripts/config/$name.config"
	done
}

# Prints the options for this kernel. The last fragment to name one decides it.
wanted_options() {
	fragments | xargs -d '\n' sed -En 's/\s+$//; s/^# (CONFIG_\w+) is not set$/\1=n/; /^CONFIG_/p' |
		tac | sort -s -u -t= -k1,1
}

# Prints what the fragments add to the kernel's command line.
wanted_boot_args() {
	fragments | xargs -d '\n' sed -n 's/^# Boot with: //p' | tr -d '\r' | paste -sd ' '
}

fetch_debian_config() {
	apt_open "$DEBARCH" "${KERNEL_SUITE[$version]}"
	private_apt download "linux-config-$version"
	dpkg-deb --fsys-tarfile "$APT"/archives/*.deb |
		tar -xO "./usr/src/linux-config-$version/config.${DEBARCH}_none_$DEBIAN_KERNEL.xz" |
		xz -d >"$1/config"
}

# Prints the path of the configuration that Debian builds this version with.
debian_config() {
	local dir=$CACHE/debian-config/$version-$arch
	cached "$dir" "fetching Debian's configuration of $version for $arch" fetch_debian_config
	echo "$dir/config"
}

# Installs what the configuration needs beyond a compiler. Kconfig looks for some of it.
need_config_tools() {
	if [[ $variant == debian ]]; then
		need pahole:pahole openssl:openssl /usr/include/openssl/opensslv.h:libssl-dev \
			cpio:cpio xz:xz-utils zstd:zstd /usr/include/elfutils/libdw.h:libdw-dev
		debian_config >/dev/null
	elif [[ $(wanted_options) == *CONFIG_DEBUG_INFO_BTF=y* ]]; then
		need pahole:pahole
	fi
}

configure_kernel() {
	local wanted=$obj/.lab.config line
	wanted_options >"$wanted"
	if [[ $variant == debian ]]; then
		# The last value of an option stands.
		cat "$(debian_config)" "$wanted" >"$obj/.config"
		kmake olddefconfig
	else
		kmake KCONFIG_ALLCONFIG="$wanted" allnoconfig
	fi
	# Kconfig drops an option in silence. Only a tree without our patches may lack some.
	[[ $flavour == patched && ! $tree ]] || return 0
	grep -v '=n$' "$wanted" | while read -r line; do
		grep -qxF "$line" "$obj/.config" || die "Kconfig did not take $line"
	done
}
