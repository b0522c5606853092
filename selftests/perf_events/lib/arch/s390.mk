# SPDX-License-Identifier: GPL-2.0
ifneq ($(filter s390%,$(ARCH)),)
TEST_ARCH := s390
EXACT_CHAINS := y
FRAME_CFLAGS := -mbackchain
endif
