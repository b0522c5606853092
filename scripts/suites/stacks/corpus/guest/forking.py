# SPDX-License-Identifier: GPL-2.0
"""A server that forks a worker for each batch of requests. Prints a line for each batch."""

import os
import re
import time

WORKERS = 2
CPU_SECONDS = 1


def request(number: int) -> int:
    fields = {f"key{i * 7919 % 1009}": i * number for i in range(300)}
    text = "&".join(f"{key}={value}" for key, value in sorted(fields.items()))
    return len(re.sub(r"=(\d+)", lambda match: f"={int(match[1]):x}", text))


def worker() -> None:
    total = 0
    while time.process_time() < CPU_SECONDS:
        total += sum(map(request, range(5)))
    print(total, flush=True)


running = 0
while True:
    if running == WORKERS:
        if os.wait()[1]:
            raise SystemExit("a worker failed")
        running -= 1
    if os.fork() == 0:
        worker()
        os._exit(0)
    running += 1
