# SPDX-License-Identifier: GPL-2.0
ARCH ?= $(shell uname -m)

ifneq ($(filter s390% powerpc ppc64%,$(ARCH)),)
TEST_GEN_PROGS := calls_test signals_test bad_stack_test
endif

CFLAGS += -O1 -fno-optimize-sibling-calls
CFLAGS += $(if $(filter s390%,$(ARCH)),-mbackchain)
LDLIBS += -lpthread -ldl

include ../lib/sampler.mk

$(TEST_GEN_PROGS): chain.c
$(OUTPUT)/signals_test: $(if $(filter s390%,$(ARCH)),signals_s390.S)
