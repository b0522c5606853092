#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# judge.sh CORPUS-JUDGE SYSROOT RECORDING [OPTION...]: leaves "rulings" in the recording's directory
set -euo pipefail

judge=$(realpath "$1") sysroot=$(realpath "$2")
# The container has /usr at /srv.
container=$(mktemp -d)
trap 'rm -r "$container"' EXIT
ln -s "$sysroot/usr" "$container/srv"
cd "$3"
zstd -dc <witness.zst | "$judge" "${@:4}" "$sysroot" "$container" >rulings
