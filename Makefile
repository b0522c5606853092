# SPDX-License-Identifier: GPL-2.0
# The entry points. Kbuild, beside this file, is for the kernel's build system.

prefix ?= /usr/local
# Options for the lab, such as LAB="-a s390x --qemu /opt/qemu/bin/qemu-system-s390x"
LAB ?=

.PHONY: help demo check check-all stress lint bench dist check-machine machine-tarball \
	packages stackcheck install clean

help:
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/make \1\t\2/p' Makefile | expand -t 22

demo: ## profile real programs on the patched s390x kernel
	scripts/demo $(LAB)

check: ## lint, test 7.3, and compile the backports
	scripts/lab test $(LAB)

check-all: ## the same, with the long tests, on every version
	scripts/lab test -k all --tier check,all $(LAB)

stress: ## run a random mix on debugging kernels; takes STRESS_SECONDS, STRESS_SAMPLES, STRESS_SEED
	scripts/lab test --tier stress --serial --out build/stress $(LAB)

lint: ## only the linters and type checkers
	scripts/lab test $(LAB) $(notdir $(wildcard scripts/suites/lint/*))

bench: ## measure costs, one benchmark at a time
	scripts/lab test --tier bench --serial --out build/bench $(LAB)

check-machine: ## check this machine's running kernel, with no QEMU; takes CHECK="OPTION..."
	scripts/machine-check $(CHECK)

machine-tarball: ## pack that check for machines with no compiler
	scripts/machine/pack $(LAB)

packages: ## build Debian packages of the kernel and of perf; takes LAB="-k 6.12 -a s390x"
	scripts/lab package $(LAB)

dist: ## pack the last commit as build/perf-stacks.tar.gz
	@git diff --quiet HEAD -- || echo "make dist: uncommitted changes are left out" >&2
	mkdir -p build
	git archive --prefix=perf-stacks/ -o build/perf-stacks.tar.gz HEAD

stackcheck: ## build the checker for this machine, as build/stackcheck
	@bash -c '. scripts/lib/all.sh && need_stackcheck_libraries'
	$(MAKE) -C tools/stackcheck O="$(CURDIR)/build/stackcheck.obj"
	cp build/stackcheck.obj/stackcheck build/stackcheck

install: stackcheck ## install the checker and its manual page below $(prefix)
	$(MAKE) -C tools/stackcheck O="$(CURDIR)/build/stackcheck.obj" prefix="$(prefix)" install

clean: ## remove build products, but no kernel tree and not the lab's cache
	rm -rf build/stackcheck build/stackcheck.obj build/demo build/results build/bench \
		build/stress build/flamegraph build/perf-stacks.tar.gz build/machine-check \
		build/machine-check-*.tar.gz build/packages
