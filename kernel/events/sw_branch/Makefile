# SPDX-License-Identifier: GPL-2.0
obj-y := account.o burst.o code.o event.o migrate.o request.o reserve.o sample.o shelf.o
obj-y += switch.o tick.o
ifndef CONFIG_PERF_LOOK_AHEAD
obj-$(CONFIG_USER_STACKTRACE_SUPPORT) += calls.o
endif
