# SPDX-License-Identifier: GPL-2.0
obj-y := account.o burst.o calls.o event.o request.o sample.o tick.o
