"""Times the `finish` parts beside OCCT, from script to .brep, where both build a valid solid.

Usage: python compare_finishing.py SERVER FIRST_SEED END_SEED. The best of three counts, and ours has a new process and scene
each time. A refusal is timed beside its family's median success, and beside the same step at the size that it offers.
"""

import multiprocessing
import re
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
    """The seconds, and the refusal if there was one."""
    times, refusal = [], None
    for _ in range(ROUNDS):
        server.restart(empty=True)
        start = time.perf_counter()
        try:
            server.call("execute_script", code=script + BREP_ONLY)
        except Refused as error:
            refusal = str(error)
        times.append(time.perf_counter() - start)
    return min(times), refusal


def as_offered(script, refusal):
    """The script up to the step that was refused, with the size that the refusal offers, if it does."""
    if found := re.search(r"Line (\d+),.* that works is ([\d.]*\d)", refusal):
        *before, step = script.splitlines(keepends=True)[: int(found[1])]
        return "".join(before) + re.sub(r"\([\d.]+", "(" + found[2], step, count=1)


def main(command, first, end):
    everything = []
    with Server(command) as server:
        for family in finish_cases.FAMILIES:
            ratios, built, refused, beside_offer = [], [], [], []
            for seed in range(int(first), int(end)):
                script, steps = finish_cases.make(family, seed)
                script += "".join(step.line for step in steps)
                seconds, refusal = ours(server, script)
                (refused if refusal else built).append(seconds)
                if refusal and (smaller := as_offered(script, refusal)):
                    beside_offer.append(round(seconds / ours(server, smaller)[0], 1))
                if not refusal and (other := theirs(script, str(server.scratch / "occt.brep"))):
                    ratios.append(other / seconds)
            everything += ratios
            print(f"{family}: both build {len(ratios)}, geometric mean {statistics.geometric_mean(ratios or [1]):.2f}x, least {min(ratios, default=0):.2f}x")
            print("  refusals, in median successes:", [round(each / statistics.median(built), 1) for each in refused])
            print("  and in successes at the size that they offer:", beside_offer, flush=True)
    print(f"OCCT's time over the server's on {len(everything)} parts: geometric mean {statistics.geometric_mean(everything):.2f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
