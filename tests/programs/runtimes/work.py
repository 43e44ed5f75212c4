"""Spends three quarters of SECONDS of CPU time in hot: work.py SECONDS [STATUS]."""

import sys
import time


def hot(n):
    total = 0
    for i in range(3 * n):
        total += i * i
    return total


def cold(n):
    total = 0
    for i in range(n):
        total += i * i
    return total


def main():
    end = time.process_time() + float(sys.argv[1])
    while time.process_time() < end:
        hot(30011)
        cold(30011)
    print("done")
    sys.exit(int(sys.argv[2]) if sys.argv[2:] else 0)


main()
