# SPDX-License-Identifier: GPL-2.0
ifneq ($(filter powerpc ppc64le,$(ARCH)),)
TEST_ARCH := ppc64
FRAME_CFLAGS :=
endif
