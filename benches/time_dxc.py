"""Prints the seconds and the KB of memory that DXC's library takes to `disassemble` or `assemble` a file.

The time leaves out Python's start, the loading of the library and a first call. The memory leaves out Python's own.
"""

import runpy
import shutil
import sys
import time
from pathlib import Path


def peak_kilobytes() -> int:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def main(job: str, path: str) -> None:
    call = runpy.run_path(shutil.which("dxc-oracle") or sys.exit("dxc-oracle is not on PATH"))[job]
    before = peak_kilobytes()
    data = Path(path).read_bytes()
    call(data)
    peak = peak_kilobytes()
    start = time.perf_counter()
    call(data)
    print(time.perf_counter() - start, peak - before)


main(*sys.argv[1:])
