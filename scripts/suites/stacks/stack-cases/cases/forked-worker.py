# SPDX-License-Identifier: GPL-2.0
# A forked worker never runs the code that started its interpreter, so that stays unmapped.
#
# 	Py_BytesMain < libc.so.6
import os


def work() -> None:
    print(flush=True)
    while True:
        sum(i * i for i in range(5000))


if os.fork() == 0:
    work()
os.wait()
