# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# Without cpum_sf_model=on there is no sampler, as under z/VM or KVM.

arches=(s390x)
tier=all
options=(--with perf --cpus 1)
