# SPDX-License-Identifier: GPL-2.0

obj-y := ahead.o behind.o execute.o frame.o go.o memory.o share.o task.o throw.o v8.o walk.o
