// SPDX-License-Identifier: GPL-2.0
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <linux/bpf.h>
#include <linux/bpf_perf_event.h>

#include "bpf_stack.h"
#include "include/linux/filter.h"
#include "sampler.h"

static int bpf(enum bpf_cmd cmd, union bpf_attr *attr)
{
	return syscall(__NR_bpf, cmd, attr, sizeof(*attr));
}

/* With one entry, whose ID is therefore 0 */
static int create_map(void)
{
	union bpf_attr attr = {};

	attr.map_type = BPF_MAP_TYPE_STACK_TRACE;
	attr.key_size = sizeof(__u32);
	attr.value_size = BPF_STACK_DEPTH * sizeof(__u64);
	attr.max_entries = 1;
	return bpf(BPF_MAP_CREATE, &attr);
}

static int load_program(int map, unsigned long address)
{
	const struct bpf_insn program[] = {
		BPF_LDX_MEM(BPF_DW, BPF_REG_2, BPF_REG_1,
			    offsetof(struct bpf_perf_event_data, addr)),
		BPF_LD_IMM64(BPF_REG_3, address),
		BPF_JMP_REG(BPF_JNE, BPF_REG_2, BPF_REG_3, 4),
		BPF_LD_MAP_FD(BPF_REG_2, map),
		BPF_MOV64_IMM(BPF_REG_3, BPF_F_USER_STACK),
		BPF_RAW_INSN(BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_get_stackid),
		BPF_MOV64_IMM(BPF_REG_0, 0),
		BPF_EXIT_INSN(),
	};
	union bpf_attr attr = {};

	attr.prog_type = BPF_PROG_TYPE_PERF_EVENT;
	attr.insns = (unsigned long)program;
	attr.insn_cnt = sizeof(program) / sizeof(struct bpf_insn);
	attr.license = (unsigned long)"GPL";
	return bpf(BPF_PROG_LOAD, &attr);
}

int bpf_stack_watch(const void *address)
{
	/* With PERF_SAMPLE_CALLCHAIN, the program would be given the sample's own chain. */
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_ADDR,
	};
	int map = create_map();
	int program = load_program(map, (unsigned long)address);
	int event = event_open(&attr, 0, -1, -1);

	if (program < 0 || event < 0 || ioctl(event, PERF_EVENT_IOC_SET_BPF, program))
		return -1;
	return map;
}

int bpf_stack_read(int map, __u64 ips[BPF_STACK_DEPTH])
{
	union bpf_attr attr = {};
	__u32 id = 0;

	attr.map_fd = map;
	attr.key = (unsigned long)&id;
	attr.value = (unsigned long)ips;
	return bpf(BPF_MAP_LOOKUP_ELEM, &attr);
}
