# SPDX-License-Identifier: GPL-2.0
# The goal "wanted": compile those of the objects in $(WANTED) that this configuration would link,
# and add their names to the file $(BUILT). "make dir/file.o" ignores the configuration.
#
# The kernel's Makefile reads this through $(MAKEFILES), and Makefile.build reads it last.

ifdef descending
chosen := $(filter $(WANTED),$(real-obj-y) $(real-obj-m) $(lib-y))
below := $(foreach dir,$(subdir-ym),$(if $(filter $(dir)/%,$(WANTED)),$(dir)))

wanted: $(chosen)
	@$(foreach name,$(chosen),echo $(name) >>$(BUILT);) :
	@$(foreach dir,$(below),$(descend) obj=$(dir) &&) :
else ifdef sub_make_done
export descend := $(MAKE) -f $(KERNEL)/scripts/Makefile.build -f $(MAKEFILES) descending=1 wanted

wanted: prepare
	+@MAKEFILES= $(descend) obj=.
endif
