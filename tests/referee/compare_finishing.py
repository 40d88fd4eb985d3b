"""Times the `finish` parts beside OCCT, from script to .brep, where both build a valid solid.

Usage: python compare_finishing.py SERVER FIRST_SEED END_SEED. The best of three counts, and ours has a new process and scene
each time. Refusals are timed too, beside the median success.
"""

import multiprocessing
import statistics
import sys
import time

from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.BRepTools import BRepTools

import finish_cases
import occt_script
from check_cases import BREP_ONLY, ROUNDS
from server import Refused, Server


def _occt(script, path, seconds):
    times = []
    try:
        for _ in range(ROUNDS):
            start = time.perf_counter()
            shape = occt_script.build(script).tidy()
            BRepTools.Write_s(shape, path)
            times.append(time.perf_counter() - start)
    except Exception:
        return
    if BRepCheck_Analyzer(shape).IsValid():
        seconds.value = min(times)


def theirs(script, path):
    """In a process of its own, because OCCT can crash or hang. It is 0 if OCCT fails."""
    seconds = multiprocessing.Value("d", 0)
    trial = multiprocessing.Process(target=_occt, args=(script, path, seconds))
    trial.start()
    trial.join(30)
    trial.kill()
    return seconds.value


def ours(server, script):
    """The seconds, and whether it was built."""
    times, is_built = [], True
    for _ in range(ROUNDS):
        server.restart(empty=True)
        start = time.perf_counter()
        try:
            server.call("execute_script", code=script + BREP_ONLY)
        except Refused:
            is_built = False
        times.append(time.perf_counter() - start)
    return min(times), is_built


def main(command, first, end):
    everything = []
    with Server(command) as server:
        for family in finish_cases.FAMILIES:
            ratios, built, refused = [], [], []
            for seed in range(int(first), int(end)):
                script, steps = finish_cases.make(family, seed)
                script += "".join(step.line for step in steps)
                seconds, is_built = ours(server, script)
                (built if is_built else refused).append(seconds)
                if is_built and (other := theirs(script, str(server.scratch / "occt.brep"))):
                    ratios.append(other / seconds)
            everything += ratios
            print(f"{family}: both build {len(ratios)}, geometric mean {statistics.geometric_mean(ratios or [1]):.2f}x, least {min(ratios, default=0):.2f}x")
            print("  refusals, in median successes:", [round(each / statistics.median(built), 1) for each in refused], flush=True)
    print(f"OCCT's time over the server's on {len(everything)} parts: geometric mean {statistics.geometric_mean(everything):.2f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
