#!/usr/bin/env python3
"""Prints the text of `perf script --show-mmap-events` as another perf would.

    readdress.py offset     call chains hold file offsets (5.16 to 6.3)
    readdress.py runtime    they hold run-time addresses (6.4 and later)
    readdress.py dsoff      the same, with the offset after the module

It is for recordings of one process. The mappings stay in the text.
"""

import re
import sys

MAPPING = re.compile(r"PERF_RECORD_MMAP2 \S+ \[(\w+)\((\w+)\) @ (\w+) .*\]: r.x. (/.*)")
FRAME = re.compile(r"\t *([0-9a-f]+) (.*) \((/.*)\)")

mappings = {}
for line in sys.stdin:
    if match := MAPPING.search(line):
        mappings[match[4]] = [int(number, 16) for number in match.groups()[:3]]
    elif (match := FRAME.match(line)) and match[3] in mappings:
        start, length, file_offset = mappings[match[3]]
        offset = int(match[1], 16)
        if start <= offset < start + length:
            offset += file_offset - start
        address = offset if sys.argv[1] == "offset" else offset - file_offset + start
        extra = f"+{offset:#x}" if sys.argv[1] == "dsoff" else ""
        line = f"\t{address:16x} {match[2]} ({match[3]}{extra})\n"
    sys.stdout.write(line)
