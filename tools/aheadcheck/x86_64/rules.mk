# SPDX-License-Identifier: GPL-2.0
karch := ../../arch/x86
# The tests point this at a copy with a fault in it.
INTERPRETER ?= $(karch)/events/look_ahead
tool := features.c
# The kernel has no jump tables either, where it needs retpolines.
KERNEL_CFLAGS := -fno-jump-tables
