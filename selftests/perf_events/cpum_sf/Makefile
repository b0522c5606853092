# SPDX-License-Identifier: GPL-2.0
include ../lib/arch.mk

ifeq ($(TEST_ARCH),s390)
TEST_GEN_PROGS := open_test chain_test diag_test hotplug_test
endif

CFLAGS += -O2

include ../lib/sampler.mk

$(OUTPUT)/chain_test: model.c workload.c ../lib/bpf_stacks.c ../lib/restore.c
$(OUTPUT)/diag_test: workload.c
$(OUTPUT)/hotplug_test: model.c ../lib/hotplug.c ../lib/restore.c
