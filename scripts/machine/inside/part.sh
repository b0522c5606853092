# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# part.sh NAME SCALE: run one part as a guest of the lab would run its suite. Prints its KTAP,
# then its errors after "! ", and then "exit status N", where 124 means that the kernel warned.

export MACHINE_CHECK=yes WORK_SCALE=$2 KTAP_HELPERS=/lab/ktap.sh PERF_PAGER=cat LAB_VERSION
LAB_VERSION=$(</machine/version)
PATH=/opt/stackcheck/bin:$PATH:/run/busybox
[[ ! -x /opt/perf/bin/perf ]] || export PERF=/opt/perf/bin/perf

# Each line has its time, so that an old warning cannot hide a new one.
warnings() {
	dmesg | grep -aEf /machine/trouble
}

mkdir /run/busybox && busybox --install -s /run/busybox &&
	cp -R "/suites/$1/." /lab/work && cd /lab/work || exit
# A suite that has one CPU in the lab relies on it: its workload cannot outrun the samples' reader.
if [[ -e .one-cpu ]]; then
	taskset -pc "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" $$ >/dev/null ||
		exit
fi
# Without privilege, this limit sizes the sample buffers, one for each CPU. The lab allows 8 MB.
ulimit -l $((8192 * $(nproc --all)))
warnings >/run/warnings
bash run.sh 2>/run/errors
status=$?
((status != 124)) || status=2
warnings | grep -avxFf /run/warnings >>/run/errors && status=124
awk '{ print "! " $0 }' /run/errors
echo "exit status $status"
