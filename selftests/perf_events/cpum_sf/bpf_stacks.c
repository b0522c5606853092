// SPDX-License-Identifier: GPL-2.0
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <linux/bpf.h>
#include <linux/bpf_perf_event.h>
#include <linux/perf_event.h>

#include "../../../../include/linux/filter.h"
#include "bpf_stacks.h"

#define MAP_ENTRIES	4096
#define CONTEXT		BPF_REG_6

/* The report is built at the top of the program's stack. */
#define REPORT		(-(int)sizeof(struct bpf_stacks))
#define FIELD(name)	(REPORT + (int)offsetof(struct bpf_stacks, name))

#define STORE_RESULT(name) BPF_STX_MEM(BPF_DW, BPF_REG_FP, BPF_REG_0, FIELD(name))

#define LOAD_PSW(half) \
	BPF_LDX_MEM(BPF_DW, BPF_REG_0, CONTEXT, \
		    offsetof(struct bpf_perf_event_data, regs.psw) + offsetof(psw_t, half))

#define CALL(helper) BPF_RAW_INSN(BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_##helper)

static int bpf(enum bpf_cmd cmd, union bpf_attr *attr)
{
	return syscall(__NR_bpf, cmd, attr, sizeof(*attr));
}

static int create_map(enum bpf_map_type type, __u32 key_size, __u32 value_size)
{
	union bpf_attr attr = {};

	attr.map_type = type;
	attr.key_size = key_size;
	attr.value_size = value_size;
	attr.max_entries = MAP_ENTRIES;
	return bpf(BPF_MAP_CREATE, &attr);
}

static int load_program(int queue, int traces)
{
	const struct bpf_insn program[] = {
		BPF_MOV64_REG(CONTEXT, BPF_REG_1),
		LOAD_PSW(mask),
		STORE_RESULT(psw_mask),
		LOAD_PSW(addr),
		STORE_RESULT(psw_addr),

		BPF_MOV64_REG(BPF_REG_1, CONTEXT),
		BPF_MOV64_REG(BPF_REG_2, BPF_REG_FP),
		BPF_ALU64_IMM(BPF_ADD, BPF_REG_2, FIELD(kernel)),
		BPF_MOV64_IMM(BPF_REG_3, BPF_STACK_DEPTH * sizeof(__u64)),
		BPF_MOV64_IMM(BPF_REG_4, 0),
		CALL(get_stack),
		STORE_RESULT(kernel_size),

		BPF_MOV64_REG(BPF_REG_1, CONTEXT),
		BPF_MOV64_REG(BPF_REG_2, BPF_REG_FP),
		BPF_ALU64_IMM(BPF_ADD, BPF_REG_2, FIELD(user)),
		BPF_MOV64_IMM(BPF_REG_3, BPF_STACK_DEPTH * sizeof(__u64)),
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
	union bpf_attr attr = {};

	attr.prog_type = BPF_PROG_TYPE_PERF_EVENT;
	attr.insns = (unsigned long)program;
	attr.insn_cnt = sizeof(program) / sizeof(struct bpf_insn);
	attr.license = (unsigned long)"GPL";
	return bpf(BPF_PROG_LOAD, &attr);
}

/* Each test is a process of its own, whose exit closes what is opened here. */
int bpf_stacks_attach(int event_fd)
{
	int queue, traces, program;

	queue = create_map(BPF_MAP_TYPE_QUEUE, 0, sizeof(struct bpf_stacks));
	if (queue < 0)
		return -1;
	traces = create_map(BPF_MAP_TYPE_STACK_TRACE, sizeof(__u32),
			    BPF_STACK_DEPTH * sizeof(__u64));
	if (traces < 0)
		return -1;
	program = load_program(queue, traces);
	if (program < 0 || ioctl(event_fd, PERF_EVENT_IOC_SET_BPF, program))
		return -1;
	return queue;
}

bool bpf_stacks_next(int queue, struct bpf_stacks *report)
{
	union bpf_attr attr = {};

	attr.map_fd = queue;
	attr.value = (unsigned long)report;
	return !bpf(BPF_MAP_LOOKUP_AND_DELETE_ELEM, &attr);
}
