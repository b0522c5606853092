# SPDX-License-Identifier: GPL-2.0
obj-y := leg.o memory.o selftest.o
