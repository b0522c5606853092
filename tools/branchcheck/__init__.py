# SPDX-License-Identifier: GPL-2.0
"""Judges whether branch profiles are representative. docs/branch-accuracy.md has the method."""
