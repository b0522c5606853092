// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <linux/bpf.h>
#include <linux/bpf_perf_event.h>
#include <linux/perf_event.h>

#include "../../../../include/linux/filter.h"
#include "arch.h"
#include "bpf_stacks.h"
#include "sampler.h"

#define MAP_ENTRIES	8192
#define CONTEXT		BPF_REG_6

/* The report is built at the top of the program's stack. */
#define REPORT		(-(int)sizeof(struct bpf_stacks))
#define FIELD(name)	(REPORT + (int)offsetof(struct bpf_stacks, name))

#define STORE_RESULT(name) BPF_STX_MEM(BPF_DW, BPF_REG_FP, BPF_REG_0, FIELD(name))

#define LOAD(member) \
	BPF_LDX_MEM(BPF_DW, BPF_REG_0, CONTEXT, offsetof(struct bpf_perf_event_data, member))

#define CALL(helper) BPF_RAW_INSN(BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_##helper)

static int bpf(enum bpf_cmd cmd, union bpf_attr *attr)
{
	return syscall(__NR_bpf, cmd, attr, sizeof(*attr));
}

int bpf_map_open(enum bpf_map_type type, __u32 value_size, __u32 entries, __u32 flags)
{
	union bpf_attr attr = {};
	int fd;

	attr.map_type = type;
	attr.key_size = type == BPF_MAP_TYPE_QUEUE ? 0 : sizeof(__u32);
	attr.value_size = value_size;
	attr.max_entries = entries;
	attr.map_flags = flags;
	fd = bpf(BPF_MAP_CREATE, &attr);
	return fd < 0 ? -errno : fd;
}

bool bpf_map_read(int map, __u32 key, void *value)
{
	union bpf_attr attr = {};

	attr.map_fd = map;
	attr.key = (unsigned long)&key;
	attr.value = (unsigned long)value;
	return !bpf(BPF_MAP_LOOKUP_ELEM, &attr);
}

int bpf_program_attach(int event_fd, const struct bpf_insn *program, unsigned int length)
{
	static char log[1 << 20];
	union bpf_attr attr = {};
	int fd, err;

	attr.prog_type = BPF_PROG_TYPE_PERF_EVENT;
	attr.insns = (unsigned long)program;
	attr.insn_cnt = length;
	attr.license = (unsigned long)"GPL";
	attr.log_level = 1;
	attr.log_buf = (unsigned long)log;
	attr.log_size = sizeof(log);
	fd = bpf(BPF_PROG_LOAD, &attr);
	if (fd < 0) {
		err = -errno;
		fprintf(stderr, "# cannot load the BPF program: %m\n%s", log);
		return err;
	}
	return ioctl(event_fd, PERF_EVENT_IOC_SET_BPF, fd) ? -errno : 0;
}

static int attach_reporter(int event_fd, int queue, int traces, unsigned long address)
{
	const struct bpf_insn program[] = {
		BPF_MOV64_REG(CONTEXT, BPF_REG_1),
		BPF_LD_IMM64(BPF_REG_1, address),
		BPF_JMP_IMM(BPF_JEQ, BPF_REG_1, 0, 4),
		LOAD(addr),
		BPF_JMP_REG(BPF_JEQ, BPF_REG_0, BPF_REG_1, 2),
		BPF_MOV64_IMM(BPF_REG_0, 1),
		BPF_EXIT_INSN(),

		LOAD(regs.BPF_REGS_IP),
		STORE_RESULT(ip),
		LOAD(regs.BPF_REGS_STATUS),
		STORE_RESULT(status),

		BPF_MOV64_REG(BPF_REG_1, CONTEXT),
		BPF_MOV64_REG(BPF_REG_2, BPF_REG_FP),
		BPF_ALU64_IMM(BPF_ADD, BPF_REG_2, FIELD(kernel)),
		BPF_MOV64_IMM(BPF_REG_3, BPF_KERNEL_DEPTH * sizeof(__u64)),
		BPF_MOV64_IMM(BPF_REG_4, 0),
		CALL(get_stack),
		STORE_RESULT(kernel_size),

		BPF_MOV64_REG(BPF_REG_1, CONTEXT),
		BPF_MOV64_REG(BPF_REG_2, BPF_REG_FP),
		BPF_ALU64_IMM(BPF_ADD, BPF_REG_2, FIELD(user)),
		BPF_MOV64_IMM(BPF_REG_3, BPF_USER_DEPTH * sizeof(__u64)),
		BPF_MOV64_IMM(BPF_REG_4, BPF_F_USER_STACK),
		CALL(get_stack),
		STORE_RESULT(user_size),

		BPF_MOV64_REG(BPF_REG_1, CONTEXT),
		BPF_LD_MAP_FD(BPF_REG_2, traces),
		BPF_MOV64_IMM(BPF_REG_3, BPF_F_REUSE_STACKID),
		CALL(get_stackid),
		STORE_RESULT(kernel_id),

		BPF_MOV64_REG(BPF_REG_1, CONTEXT),
		BPF_LD_MAP_FD(BPF_REG_2, traces),
		BPF_MOV64_IMM(BPF_REG_3, BPF_F_REUSE_STACKID | BPF_F_USER_STACK),
		CALL(get_stackid),
		STORE_RESULT(user_id),

		BPF_LD_MAP_FD(BPF_REG_1, queue),
		BPF_MOV64_REG(BPF_REG_2, BPF_REG_FP),
		BPF_ALU64_IMM(BPF_ADD, BPF_REG_2, REPORT),
		BPF_MOV64_IMM(BPF_REG_3, 0),
		CALL(map_push_elem),

		/* Let the sample be recorded as well. */
		BPF_MOV64_IMM(BPF_REG_0, 1),
		BPF_EXIT_INSN(),
	};

	return bpf_program_attach(event_fd, program, sizeof(program) / sizeof(struct bpf_insn));
}

const char *bpf_obstacle(void)
{
	if (sysctl_get("unprivileged_bpf_disabled") == -ENOENT)
		return "needs CONFIG_BPF_SYSCALL";
	return geteuid() ? "needs root, to load a BPF program" : NULL;
}

/* Each test is a process of its own, whose exit closes what is opened here. */
int bpf_stacks_attach(struct bpf_reporter *reporter, int event_fd, const void *address)
{
	reporter->queue = bpf_map_open(BPF_MAP_TYPE_QUEUE, sizeof(struct bpf_stacks),
				       MAP_ENTRIES, 0);
	if (reporter->queue < 0)
		return reporter->queue;
	reporter->traces = bpf_map_open(BPF_MAP_TYPE_STACK_TRACE, BPF_USER_DEPTH * sizeof(__u64),
					MAP_ENTRIES, 0);
	if (reporter->traces < 0)
		return reporter->traces;
	return attach_reporter(event_fd, reporter->queue, reporter->traces, (unsigned long)address);
}

bool bpf_stacks_next(const struct bpf_reporter *reporter, struct bpf_stacks *report)
{
	union bpf_attr attr = {};

	attr.map_fd = reporter->queue;
	attr.value = (unsigned long)report;
	return !bpf(BPF_MAP_LOOKUP_AND_DELETE_ELEM, &attr);
}

bool bpf_stacks_lookup(const struct bpf_reporter *reporter, __u32 id, __u64 ips[BPF_USER_DEPTH])
{
	return bpf_map_read(reporter->traces, id, ips);
}
