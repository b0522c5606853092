# SPDX-License-Identifier: GPL-2.0
"""Work for the interpreter, and for C functions that call back into it."""

import re


def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


for _ in range(3):
    words = {f"{i * 7919 % 10007:x}": i for i in range(500)}
    text = " ".join(sorted(words, key=lambda word: word[::-1]))
    re.sub("[a-f]+", lambda match: str(fibonacci(len(match[0]) + 3)), text)
