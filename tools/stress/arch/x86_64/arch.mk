# SPDX-License-Identifier: GPL-2.0
FLAGS += -fno-omit-frame-pointer
SOURCES += $(LOOK_AHEAD) $(addprefix $(TESTS)/,branch_stack/workload_x86_64.S look_ahead/race_x86_64.S)
