# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=/dev/null
source "$KTAP_HELPERS"

check "the reference knows nothing of the model" test "$(grep -c model without/perf_cpum_sf.c)" = 0
check "configured off, code, data and relocations are the same" diff {without,off}/object.txt
check "configured on, the driver calls the model" grep -m 1 cpum_sf_model_lsctl on/object.txt
ktap_done
