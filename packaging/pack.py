"""Packs a built occtmcp for the system that this runs on: a wheel, an .mcpb bundle and a plain archive.

Usage: pack.py PROGRAM FOLDER [OWNER]. OWNER is the GitHub account under which the MCP registry lists it. Needs `wheel`.
"""

import json
import platform
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LICENCES = ["LICENSE-MIT", "LICENSE-APACHE"]
PACKAGE = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]
VERSION: str = PACKAGE["version"]


def wheel_platform() -> str:
    """The program needs no newer system than the one that it was built on."""
    machine = platform.machine().lower()
    if sys.platform == "darwin":
        return f"macosx_11_0_{machine}"
    if sys.platform == "win32":
        return f"win_{machine}"
    return f"manylinux_{platform.libc_ver()[1].replace('.', '_')}_{machine}"


def put(files: list[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copy(file, folder)


def pack_wheel(program: Path, tree: Path, out: Path, entry: dict[str, str]) -> None:
    info = tree / f"occtmcp-{VERSION}.dist-info"
    put([program], tree / f"occtmcp-{VERSION}.data" / "scripts")
    put([ROOT / name for name in LICENCES], info / "licenses")
    fields = ["Metadata-Version: 2.4", "Name: occtmcp", f"Version: {VERSION}", f"Summary: {entry['description']}"]
    fields += [f"License-Expression: {PACKAGE['license']}", *(f"License-File: {name}" for name in LICENCES)]
    # The registry looks for its name in the description, to know that the package is the entry's.
    readme = (ROOT / "README.md").read_text("utf-8") + f"\n<!-- mcp-name: {entry['name']} -->\n"
    (info / "METADATA").write_text("\n".join([*fields, "Description-Content-Type: text/markdown", "", readme]), "utf-8")
    (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: occtmcp\nRoot-Is-Purelib: false\nTag: py3-none-{wheel_platform()}\n")
    subprocess.run([sys.executable, "-m", "wheel", "pack", tree, "--dest-dir", out], check=True)


def pack_bundle(program: Path, tree: Path, path: Path, entry: dict[str, str]) -> None:
    put([program, *(ROOT / name for name in LICENCES)], tree)
    manifest = {
        "manifest_version": "0.3",
        "name": "occtmcp",
        "version": VERSION,
        "description": entry["description"],
        "author": {"name": "The occtmcp project"},
        "license": PACKAGE["license"],
        "server": {"type": "binary", "entry_point": program.name, "mcp_config": {"command": "${__dirname}/" + program.name, "args": []}},
        "tools_generated": True,
        "compatibility": {"platforms": [sys.platform]},
    }
    (tree / "manifest.json").write_text(json.dumps(manifest, indent=2))
    shutil.move(shutil.make_archive(str(tree), "zip", tree), path)


def main(program: Path, out: Path, owner: str) -> None:
    entry = json.loads((ROOT / "server.json").read_text("utf-8").replace("OWNER", owner))
    if {entry["version"], entry["packages"][0]["version"]} != {VERSION}:
        sys.exit(f"server.json must have the version {VERSION}, as Cargo.toml does.")
    name = f"occtmcp-{VERSION}-{platform.system()}-{platform.machine()}".lower()
    out.mkdir(parents=True, exist_ok=True)
    (out / "server.json").write_text(json.dumps(entry, indent=2) + "\n")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        pack_wheel(program, work / "wheel", out, entry)
        pack_bundle(program, work / "bundle", out / f"{name}.mcpb", entry)
        put([program, ROOT / "README.md", *(ROOT / each for each in LICENCES)], work / name)
        shutil.copytree(ROOT / "server" / "examples", work / name / "examples")
        shutil.make_archive(str(out / name), "zip" if sys.platform == "win32" else "gztar", work, name)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]).resolve(), [*sys.argv, "OWNER"][3])
