// SPDX-License-Identifier: GPL-2.0
/*
 * A model of the CPU-measurement sampling facility, to test its driver
 *
 * It stands in for QSI, LSCTL and the measurement alert. Like the hardware it
 * knows nothing of perf: it writes entries to the blocks that the controls
 * name. See Documentation/arch/s390/cpum_sf.rst.
 */
#define pr_fmt(fmt) "cpum_sf_model: " fmt

#include <linux/atomic.h>
#include <linux/cache.h>
#include <linux/debugfs.h>
#include <linux/hrtimer.h>
#include <linux/init.h>
#include <linux/io.h>
#include <linux/irq.h>
#include <linux/irqflags.h>
#include <linux/kstrtox.h>
#include <linux/percpu.h>
#include <linux/printk.h>
#include <linux/string.h>
#include <linux/unaligned.h>
#include <asm/ctlreg.h>
#include <asm/facility.h>
#include <asm/lowcore.h>
#include <asm/ptrace.h>
#include <asm/setup.h>
#include <asm/timex.h>
#include "perf_cpum_sf_model.h"

#define FACILITY_LPP		40
#define FACILITY_SAMPLING	68

/* At this speed, in cycles per microsecond, a cycle is a nanosecond. */
#define CPU_SPEED		NSEC_PER_USEC
#define MIN_INTERVAL		(50 * NSEC_PER_USEC)
#define MAX_INTERVAL		(100 * NSEC_PER_MSEC)

#define BASIC_FORMAT		0x0001
#define BASIC_SIZE		sizeof(struct hws_basic_entry)
#define DIAG_FORMAT		0x8001
#define DIAG_SIZE		64

#define TABLE_LINK		0x1UL
#define HOST_ASN		0xffff
#define LEVEL_PARTITION		1
#define LEVEL_GUEST		2

/* An injected entry has an address in the lowcore, where no code is sampled. */
#define GUEST_ADDRESS		0x10
#define IDLE_ADDRESS		0x20
#define INVALID_ADDRESS		0x30

/* What takes the place of each entry in a round, with injection on */
enum injection {
	INJECT_GUEST_KERNEL,
	INJECT_GUEST_USER,
	INJECT_IDLE,
	INJECT_INVALID,
	INJECT_ROUND = 8,
};

/**
 * struct facility - One CPU's sampling facility; used with interrupts off
 * @ctl: The controls, with the current table entry and data entry addresses
 * @timer: Expires once in each sampling interval
 * @sequence: Counts entries, to choose those to replace
 * @alert_pending: A block that asked for an alert has filled
 * @alert_parameter: The program parameter, and so the task, when it did
 */
struct facility {
	struct hws_lsctl_request_block ctl;
	struct hrtimer timer;
	unsigned int sequence;
	bool alert_pending;
	u64 alert_parameter;
};

static DEFINE_PER_CPU(struct facility, facility);

bool cpum_sf_model_on __ro_after_init;

/* Switches and counters in debugfs */
static bool delay_alerts, hold_alerts, inject;
static atomic_t nr_entries, nr_lost, nr_delayed_alerts;

/* What LPP last loaded: the kernel reloads it whenever these fields change. */
static u64 program_parameter(void)
{
	return (u64)get_lowcore()->lpp << 32 | get_lowcore()->current_pid;
}

static struct hws_trailer_entry *current_trailer(const struct facility *sf)
{
	void *block = phys_to_virt(sf->ctl.dear & PAGE_MASK);

	return block + PAGE_SIZE - sizeof(struct hws_trailer_entry);
}

static size_t entry_size(const struct facility *sf)
{
	return BASIC_SIZE + (sf->ctl.cd ? DIAG_SIZE : 0);
}

static void replace_entry(struct hws_basic_entry *entry, enum injection injection)
{
	switch (injection) {
	case INJECT_GUEST_KERNEL:
	case INJECT_GUEST_USER:
		entry->CL = LEVEL_GUEST;
		entry->P = injection == INJECT_GUEST_USER;
		entry->prim_asn = 0;
		entry->gpp = LPP_MAGIC << 32;
		entry->ia = GUEST_ADDRESS;
		break;
	case INJECT_IDLE:
		entry->W = 1;
		entry->ia = IDLE_ADDRESS;
		break;
	case INJECT_INVALID:
		entry->I = 1;
		entry->ia = INVALID_ADDRESS;
		break;
	default:
		break;
	}
}

static void store_entry(struct facility *sf, struct pt_regs *regs)
{
	struct hws_combined_entry *entry = phys_to_virt(sf->ctl.dear);

	memset(entry, 0, entry_size(sf));
	entry->basic.def = BASIC_FORMAT;
	entry->basic.T = psw_bits(regs->psw).dat;
	entry->basic.W = psw_bits(regs->psw).wait;
	entry->basic.P = psw_bits(regs->psw).pstate;
	entry->basic.AS = psw_bits(regs->psw).as;
	entry->basic.CL = LEVEL_PARTITION;
	entry->basic.prim_asn = HOST_ASN;
	entry->basic.ia = regs->psw.addr;
	entry->basic.hpp = program_parameter();
	if (READ_ONCE(inject))
		replace_entry(&entry->basic, sf->sequence++ % INJECT_ROUND);
	if (sf->ctl.cd)
		entry->diag.def = DIAG_FORMAT;

	sf->ctl.dear += entry_size(sf);
	atomic_inc(&nr_entries);
}

static void close_block(struct facility *sf, struct hws_trailer_entry *trailer)
{
	trailer->header.bsdes = BASIC_SIZE;
	trailer->header.dsdes = sf->ctl.cd ? DIAG_SIZE : 0;
	trailer->header.t = 0;
	put_unaligned(get_tod_clock(), (u64 *)trailer->timestamp);
	trailer->header.f = 1;

	if (trailer->header.a && !sf->alert_pending) {
		sf->alert_pending = true;
		sf->alert_parameter = program_parameter();
	}
}

static void next_block(struct facility *sf)
{
	unsigned long *table_entry = phys_to_virt(sf->ctl.tear);

	table_entry++;
	if (*table_entry & TABLE_LINK)
		table_entry = phys_to_virt(*table_entry & ~TABLE_LINK);
	sf->ctl.tear = virt_to_phys(table_entry);
	sf->ctl.dear = *table_entry;
}

static void take_sample(struct facility *sf, struct pt_regs *regs)
{
	struct hws_trailer_entry *trailer = current_trailer(sf);

	if (trailer->header.f) {
		trailer->header.overflow++;
		atomic_inc(&nr_lost);
		return;
	}

	store_entry(sf, regs);
	if (sf->ctl.dear + entry_size(sf) > virt_to_phys(trailer)) {
		close_block(sf, trailer);
		next_block(sf);
	}
}

static bool alert_is_due(const struct facility *sf)
{
	struct ctlreg cr0;

	if (!sf->alert_pending || READ_ONCE(hold_alerts))
		return false;
	if (READ_ONCE(delay_alerts) && sf->alert_parameter == program_parameter())
		return false;

	local_ctl_store(0, &cr0);
	return cr0.val & CR0_MEASUREMENT_ALERT_SUBMASK;
}

/* Enter the external interrupt handlers as do_ext_irq() would. */
static void deliver_alert(struct facility *sf, struct pt_regs *interrupted)
{
	struct pt_regs regs = *interrupted;

	sf->alert_pending = false;
	if (sf->alert_parameter != program_parameter())
		atomic_inc(&nr_delayed_alerts);

	regs.int_code = EXT_IRQ_MEASURE_ALERT;
	regs.int_parm = CPU_MF_INT_SF_PRA;
	regs.int_parm_long = 0;
	set_irq_regs(&regs);
	generic_handle_irq(EXT_INTERRUPT);
	set_irq_regs(interrupted);
}

/*
 * The timer keeps its phase while sampling is inactive, or a task that never
 * runs for a whole interval would never be sampled.
 */
static void update_timer(struct facility *sf)
{
	hrtimer_try_to_cancel(&sf->timer);
	if (!sf->ctl.cs || hrtimer_is_queued(&sf->timer))
		return;

	hrtimer_forward_now(&sf->timer, ns_to_ktime(sf->ctl.interval));
	hrtimer_start_expires(&sf->timer, HRTIMER_MODE_ABS_PINNED_HARD);
}

static enum hrtimer_restart interval_elapsed(struct hrtimer *timer)
{
	struct facility *sf = container_of(timer, struct facility, timer);
	struct pt_regs *regs = get_irq_regs();

	if (sf->ctl.cs && regs) {
		take_sample(sf, regs);
		if (alert_is_due(sf))
			deliver_alert(sf, regs);
	}

	/* The driver may have loaded new controls, and started the timer. */
	update_timer(sf);
	return HRTIMER_NORESTART;
}

int cpum_sf_model_qsi(struct hws_qsi_info_block *info)
{
	const struct hws_lsctl_request_block *ctl;

	guard(irqsave)();
	ctl = &this_cpu_ptr(&facility)->ctl;
	*info = (struct hws_qsi_info_block) {
		.as = 1,
		.ad = 1,
		.es = ctl->es,
		.ed = ctl->ed,
		.cs = ctl->cs,
		.cd = ctl->cd,
		.bsdes = BASIC_SIZE,
		.dsdes = DIAG_SIZE,
		.min_sampl_rate = MIN_INTERVAL,
		.max_sampl_rate = MAX_INTERVAL,
		.tear = ctl->tear,
		.dear = ctl->dear,
		.cpu_speed = CPU_SPEED,
	};
	return 0;
}

static bool controls_are_valid(const struct hws_lsctl_request_block *req)
{
	if (req->cd && !(req->ed && req->cs))
		return false;
	if (!req->cs)
		return true;
	return req->es && req->tear && req->dear &&
	       req->interval >= MIN_INTERVAL && req->interval <= MAX_INTERVAL;
}

int cpum_sf_model_lsctl(const struct hws_lsctl_request_block *req)
{
	struct hws_lsctl_request_block ctl = *req;
	struct facility *sf;

	if (!controls_are_valid(req))
		return -EINVAL;

	guard(irqsave)();
	sf = this_cpu_ptr(&facility);

	/* The driver deactivates with stale addresses, then queries the true ones. */
	if (sf->ctl.cs) {
		ctl.tear = sf->ctl.tear;
		ctl.dear = sf->ctl.dear;
	}
	sf->ctl = ctl;
	if (!ctl.es)
		sf->alert_pending = false;
	update_timer(sf);
	return 0;
}

static int __init cpum_sf_model_param(char *arg)
{
	bool on;

	if (kstrtobool(arg, &on)) {
		pr_err("The value must be \"on\" or \"off\"\n");
		return -EINVAL;
	}

	if (on && test_facility(FACILITY_SAMPLING))
		pr_notice("Staying off: this machine has the real facility\n");
	else if (on && !test_facility(FACILITY_LPP))
		pr_notice("Staying off: the load-program-parameter facility is missing\n");
	else
		cpum_sf_model_on = on;
	return 0;
}
early_param("cpum_sf_model", cpum_sf_model_param);

static int __init cpum_sf_model_init(void)
{
	struct dentry *dir;
	int cpu;

	if (!cpum_sf_model_on)
		return 0;

	for_each_possible_cpu(cpu)
		hrtimer_setup(&per_cpu(facility, cpu).timer, interval_elapsed,
			      CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);

	dir = debugfs_create_dir("cpum_sf_model", arch_debugfs_dir);
	debugfs_create_bool("delay_alerts", 0600, dir, &delay_alerts);
	debugfs_create_bool("hold_alerts", 0600, dir, &hold_alerts);
	debugfs_create_bool("inject", 0600, dir, &inject);
	debugfs_create_atomic_t("entries", 0400, dir, &nr_entries);
	debugfs_create_atomic_t("lost", 0400, dir, &nr_lost);
	debugfs_create_atomic_t("delayed_alerts", 0400, dir, &nr_delayed_alerts);

	pr_notice("Samples of cpum_sf come from a timer, not from hardware\n");
	return 0;
}
arch_initcall(cpum_sf_model_init);
