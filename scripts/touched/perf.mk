# SPDX-License-Identifier: GPL-2.0
# What kernel.mk does, for perf's build system. Read it after Makefile.perf.

ifdef descending
chosen := $(filter $(addprefix $(OUTPUT),$(WANTED)),$(obj-y))
below := $(foreach sub,$(subdir-y),$(if $(filter $(dir)/$(sub)/%,$(WANTED:%=./%)),$(sub)))

wanted: $(chosen)
	@$(foreach name,$(chosen:$(OUTPUT)%=%),echo $(name) >>$(BUILT);) :
	+@$(foreach sub,$(below),$(make_below) obj=$(obj) dir=$(dir)/$(sub) &&) :
else
export make_below := $(MAKE) -f $(srctree)/tools/build/Makefile.build \
	-f $(lastword $(MAKEFILE_LIST)) descending=1 wanted

prepare $(LIBAPI) $(LIBPERF) $(LIBSUBCMD) $(LIBSYMBOL): | fixdep

wanted: prepare $(LIBSYMBOL)
	+@$(foreach part,perf perf-bench perf-test perf-ui perf-util,$(make_below) obj=$(part) dir=. &&) :
endif
