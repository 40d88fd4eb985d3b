"""Peak resident memory on each speed/ case, beside OCCT's, in a new process each. It needs Linux.

Ours is that of the server and its worker together. OCCT's includes Python and its bindings, so what the case adds to an
idle process is given too.
Usage: python compare_memory.py
"""

import re
import subprocess
import sys
from pathlib import Path

import casebook
from server import Server


def peak(*processes):
    """In MiB."""
    return sum(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{each}/status").read_text())[1]) for each in processes) / 1024


def ours(case):
    with Server("target/release/occtmcp") as server:
        own = server.process.pid
        processes = [own, *Path(f"/proc/{own}/task/{own}/children").read_text().split()]
        idle = peak(*processes)
        server.call("execute_script", code=case.script + casebook.EPILOGUE.replace("Context()", "Context(export_step=False)"))
        return idle, peak(*processes)


def occt(name):
    import occt_script

    idle = peak("self")
    occt_script.build(casebook.load(prefixes=[name])[0].script).tidy()
    print(idle, peak("self"))


def main():
    for case in casebook.load(prefixes=["speed/"]):
        (our_idle, our_peak), theirs = ours(case), subprocess.check_output([sys.executable, __file__, case.name])
        idle, most = map(float, theirs.split()[-2:])
        added = f"{our_peak - our_idle:.1f} to {most - idle:.1f} ({(our_peak - our_idle) / (most - idle):.2f})"
        print(f"{case.name}: MiB in all {our_peak:.1f} to {most:.1f} ({our_peak / most:.2f}), added {added}", flush=True)


if __name__ == "__main__":
    occt(sys.argv[1]) if sys.argv[1:] else main()
