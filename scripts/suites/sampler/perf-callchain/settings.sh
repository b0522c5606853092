# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# perf's own tests of call graph options, with the model as the hardware sampler.

arches=(s390x)
tier=all
options=(--with perf --cpus 1 --append cpum_sf_model=on)
