"""Prints how many seconds DXC's library takes to `disassemble` or `assemble` a file.

Python's start, the loading of the library and a first call are left out.
"""

import runpy
import shutil
import sys
import time
from pathlib import Path


def main(job: str, path: str) -> None:
    call = runpy.run_path(shutil.which("dxc-oracle") or sys.exit("dxc-oracle is not on PATH"))[job]
    data = Path(path).read_bytes()
    call(data)
    start = time.perf_counter()
    call(data)
    print(time.perf_counter() - start)


main(*sys.argv[1:])
