# SPDX-License-Identifier: GPL-2.0
# make -C <patched tree> M=$PWD
#
# Builds our test modules, and compiles our other kernel files against that tree's
# configuration. Add W=1 or C=2 to check them.

obj-m				+= scripts/suites/tools/lab/module/
obj-m				+= scripts/suites/stacks/user-peek/module/
ifdef CONFIG_PPC64
obj-m				+= scripts/suites/probes/entry-kprobes/module/
obj-m				+= scripts/suites/stacks/ppc-callchain-kernel/module/
endif

ours = $(patsubst $(src)/%.c,%.o,$(wildcard $(addprefix $(src)/,$(1))))

ifdef CONFIG_KUNIT
obj-m				+= $(call ours,kernel/events/sw_branch_test.c)
endif

# Each file is compiled if the tree's own Makefile would compile it.
always-$(CONFIG_PERF_SW_BRANCH_STACK)	+= $(call ours,kernel/events/sw_branch/*.c) \
					   $(call ours,arch/$(SRCARCH)/*/sw_branch*.c)
always-$(CONFIG_PERF_LOOK_AHEAD)	+= $(call ours,kernel/events/look_ahead.c) \
					   $(call ours,kernel/events/leg/*.c) \
					   $(call ours,arch/$(SRCARCH)/*/look_ahead/*.c)
always-$(CONFIG_USER_PEEK)		+= $(call ours,mm/user_*.c)
always-$(CONFIG_HAVE_UNWIND_USER_ARCH)	+= $(call ours,kernel/unwind/arch.c)
always-$(CONFIG_S390)			+= $(call ours,arch/s390/kernel/user_walk.c)
always-$(CONFIG_S390_UNWIND_USER_SCAN)	+= $(call ours,arch/s390/kernel/uscan/*.c)
always-$(CONFIG_S390_CPUM_SF_MODEL)	+= $(call ours,arch/s390/kernel/perf_cpum_sf_model.c)
ifdef CONFIG_PPC64
always-$(CONFIG_PERF_EVENTS)		+= $(call ours,arch/powerpc/perf/callchain_top.c)
always-$(CONFIG_USER_STACKTRACE_SUPPORT) += $(call ours,arch/powerpc/kernel/ustack/*.c)
endif

# Their private headers that are not ours
ccflags-y		+= -I$(srctree)/mm
ccflags-$(CONFIG_S390)	+= -I$(srctree)/arch/s390/kernel -I$(srctree)/arch/s390/kernel/uscan
