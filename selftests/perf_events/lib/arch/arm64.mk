# SPDX-License-Identifier: GPL-2.0
ifneq ($(filter arm64 aarch64,$(ARCH)),)
TEST_ARCH := arm64
LOOKS_AHEAD := y
FRAME_CFLAGS := -fno-omit-frame-pointer
endif
