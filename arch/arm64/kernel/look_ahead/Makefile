# SPDX-License-Identifier: GPL-2.0
obj-y := branch.o integer.o memory.o step.o sve.o system.o vector.o
