# SPDX-License-Identifier: GPL-2.0
ARCH ?= $(shell uname -m)

ifneq ($(filter s390% powerpc ppc64le,$(ARCH)),)
TEST_GEN_PROGS := open_test record_test call_stack_test transparent_test
endif

CFLAGS += -O1 -fno-optimize-sibling-calls
CFLAGS += $(if $(filter s390%,$(ARCH)),-mbackchain)
LDLIBS += -lpthread

include ../lib/sampler.mk

$(TEST_GEN_PROGS): branches.c $(if $(filter s390%,$(ARCH)),workload_s390.S,workload_ppc64.S)
