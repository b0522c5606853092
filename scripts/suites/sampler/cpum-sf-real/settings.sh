# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# The model stays off if the kernel sees the real facility. The parameter fakes its bit.

arches=(s390x)
options=(--cpus 1 --append "facilities=68 cpum_sf_model=on")
