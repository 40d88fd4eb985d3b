"""Runs the programs in CPython, and writes what each prints beside them. With --check it only compares."""

import contextlib
import io
import json
import sys
from pathlib import Path


def outcome(program):
    output = io.StringIO()
    with contextlib.redirect_stdout(output):
        try:
            exec(program, {"__name__": "__main__"})
        except BaseException as error:
            print("raises", "SyntaxError" if isinstance(error, SyntaxError) else type(error).__name__)
    return output.getvalue()


for path in sorted((Path(__file__).parent / "programs").glob("*.txt")):
    programs = path.read_text(encoding="utf-8").strip().split("\n\n")
    text, record = json.dumps([outcome(each) for each in programs], indent=0, ensure_ascii=False) + "\n", path.with_suffix(".json")
    if "--check" not in sys.argv:
        record.write_text(text, encoding="utf-8")
    elif record.read_text(encoding="utf-8") != text:
        sys.exit(f"{record} is not what CPython prints. Run record.py.")
