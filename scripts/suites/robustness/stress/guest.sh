# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the mix needs of the guest

# Debian's default forbids all unprivileged events.
echo 2 >/proc/sys/kernel/perf_event_paranoid
# On s390, a random stack or vDSO may have the address that the kernel has in its own space.
echo 0 >/proc/sys/kernel/randomize_va_space
