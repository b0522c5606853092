# SPDX-License-Identifier: GPL-2.0
# The goal "crcs": add to the file $(CRCS) what genksyms says of those objects, among the ones
# that the file $(WANTED) names, that this configuration would link. Make "prepare" first.
#
# The kernel's Makefile reads this through $(MAKEFILES), and Makefile.build reads it last.

ifdef descending
wanted := $(filter $(patsubst ./%,%,$(obj)/%),$(file <$(WANTED)))
chosen := $(filter $(wanted),$(real-obj-y) $(real-obj-m) $(lib-y))
below := $(foreach dir,$(subdir-ym),$(if $(filter $(dir)/%,$(wanted)),$(dir)))

SHELL := bash
.SHELLFLAGS := -o pipefail -c

# A C file is not compiled. Its "object" holds its CRCs, so Kbuild still makes the headers that it
# needs, gives it its own flags, and does it again only if something that it reads has changed.
cmd_cc_o_c = $(call cmd_gensymtypes_c,,$@) >$@
define rule_cc_o_c
	$(call cmd_and_fixdep,cc_o_c)
	@cat $@ >>$(dot-target).cmd
endef

crcs: $(chosen)
	@$(foreach name,$(chosen),sed -n 's|^#SYMVER \(.*\)|\1 $(name)|p' \
		$(dir $(name)).$(notdir $(name)).cmd >>$(CRCS) &&) :
	@$(foreach dir,$(below),$(descend) obj=$(dir) &&) :
else ifdef sub_make_done
export descend := $(MAKE) -f $(KERNEL)/scripts/Makefile.build -f $(MAKEFILES) descending=1 crcs

crcs:
	+@MAKEFILES= $(descend) obj=.
endif
