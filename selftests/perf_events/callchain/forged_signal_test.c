// SPDX-License-Identifier: GPL-2.0
/* A signal frame that leads back to itself ends the chain. */

#include <signal.h>

#include "chain_harness.h"

static struct probe probe;
static bool by_link_register;

/* For as long as the probe takes, the frame says that it interrupted its own handler's caller. */
static void handler(int sig, siginfo_t *info, void *context)
{
	unsigned long trampoline = (unsigned long)__builtin_return_address(0), *own;
	ucontext_t *uc = context;
	mcontext_t real = uc->uc_mcontext;

	enter_handler((void *)trampoline);
	GET_SP(own);
	CONTEXT_SP(uc) = *own;
	if (by_link_register)
		CONTEXT_LINK(uc) = trampoline;
	else
		CONTEXT_IP(uc) = trampoline;
	probe_hit(&probe);
	uc->uc_mcontext = real;
}

FIXTURE(forged) {
};

FIXTURE_VARIANT(forged) {
	bool by_link_register;
};

FIXTURE_VARIANT_ADD(forged, address) { false };
FIXTURE_VARIANT_ADD(forged, link_register) { true };

FIXTURE_SETUP(forged)
{
	struct sigaction action = { .sa_sigaction = handler, .sa_flags = SA_SIGINFO };

	by_link_register = variant->by_link_register;
	ASSERT_EQ(0, sigaction(SIGUSR1, &action, NULL));
}

FIXTURE_TEARDOWN(forged)
{
	probe_close(&probe);
}

TEST_F(forged, frame_that_leads_to_itself)
{
	OPEN_OR_SKIP(&probe, NULL);
	ASSERT_EQ(0, raise(SIGUSR1));
	ASSERT_TRUE(probe_read(&probe));
	/* The probe, the handler and the trampoline, and nothing from beyond it */
	EXPECT_LE((int)probe.expected.nr - CONFIRMS_TRAMPOLINE, probe_matches(&probe));
	EXPECT_GE(probe.expected.nr, probe.user.nr);
}

TEST_HARNESS_MAIN
