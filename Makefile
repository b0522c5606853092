# SPDX-License-Identifier: GPL-2.0
# The entry points. Kbuild, beside this file, is for the kernel's build system.

prefix ?= /usr/local
# Options for the lab, such as LAB="-a s390x --qemu /opt/qemu/bin/qemu-system-s390x"
LAB ?=

.PHONY: help demo check check-all lint bench stackcheck install clean

help:
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/make \1\t\2/p' Makefile | expand -t 18

demo: ## profile real programs on the patched s390x kernel
	scripts/demo $(LAB)

check: ## lint, round-trip the series, and test both architectures
	scripts/lab test $(LAB)

check-all: ## the same, and the long tests
	scripts/lab test --tier check,all $(LAB)

lint: ## only the linters and type checkers
	scripts/lab test $(LAB) $(notdir $(wildcard scripts/suites/lint-*))

bench: ## measure costs, one benchmark at a time
	scripts/lab test --tier bench --serial --out build/bench $(LAB)

stackcheck: ## build the checker for this machine, as build/stackcheck
	@bash -c '. scripts/lib/all.sh && need_stackcheck_libraries'
	$(MAKE) -C tools/stackcheck O="$(CURDIR)/build/stackcheck.obj"
	cp build/stackcheck.obj/stackcheck build/stackcheck

install: stackcheck ## install the checker and its manual page below $(prefix)
	$(MAKE) -C tools/stackcheck O="$(CURDIR)/build/stackcheck.obj" prefix="$(prefix)" install

clean: ## remove build products, but no kernel tree and not the lab's cache
	rm -rf build/stackcheck build/stackcheck.obj build/demo build/results build/bench
