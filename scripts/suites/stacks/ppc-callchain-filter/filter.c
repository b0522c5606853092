// SPDX-License-Identifier: GPL-2.0
/* Send datagrams through a socket filter that calls a helper, and then drops them. */
#include <err.h>
#include <linux/filter.h>
#include <sys/socket.h>

#define RANDOM	BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SKF_AD_OFF + SKF_AD_RANDOM)

int main(void)
{
	struct sock_filter code[] = { RANDOM, RANDOM, RANDOM, BPF_STMT(BPF_RET | BPF_K, 0) };
	struct sock_fprog filter = { sizeof(code) / sizeof(struct sock_filter), code };
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) ||
	    setsockopt(ends[1], SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof(filter)))
		err(1, "cannot set up the filter");
	for (int i = 0; i < 400000; i++) {
		if (send(ends[0], "", 1, 0) < 0)
			err(1, "send");
	}
	return 0;
}
