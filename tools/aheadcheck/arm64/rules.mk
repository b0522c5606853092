# SPDX-License-Identifier: GPL-2.0
karch := ../../arch/arm64
# The tests point this at a copy with a fault in it.
INTERPRETER ?= $(karch)/kernel/look_ahead
obstacle := $(karch)/kernel/sw_branch_obstacle.c
programs := sequences sweep
