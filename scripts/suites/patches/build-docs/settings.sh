# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the lab reads the settings
# Sphinx, kernel-doc and AsciiDoc say nothing that they do not say of the stock kernel.
arches=(host)
tier=all
options=(--timeout 3600)
