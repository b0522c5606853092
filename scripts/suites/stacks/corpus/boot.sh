# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

CORPUS_PACKAGES=bpftrace,fzf,gdb-minimal,nodejs,openjdk-17-jre-headless,postgresql-15
CORPUS_PACKAGES+=,redis-server,ripgrep,ruby,zstd

# In real time, a slow or busy host would leave the guest no time for anything but the samples.
# Without norandmaps QEMU would translate each program afresh every time that it starts.
# The guest counts bpftrace's samples, and perf may have had only 70% as many.
# record_corpus stock|patched ARCH DIR: in the copy of the suite
record_corpus() {
	local side=(--with perf) perf=/opt/perf/bin/perf
	[[ $1 == stock ]] && side=(--stock) perf=/usr/bin/perf
	"$TOP/scripts/lab" run --no-build -k "$LAB_VERSION" -a "$2" --variant server "${side[@]}" \
		--package "$CORPUS_PACKAGES" --icount --append norandmaps --timeout 3000 \
		--in guest --in "$2/witness" --out "$3" -- bash guest/record.sh "$perf" 1500
}
