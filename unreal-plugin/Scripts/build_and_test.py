#!/usr/bin/env python3
"""Builds the Phalanx plugin with Unreal's BuildPlugin, and runs its automation tests in the editor.

The built plugin is left in OUT/Plugins/Phalanx. It has its binaries, so the editor opens it in a Blueprint project.
"""

import argparse
import json
import platform
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PLUGIN = Path(__file__).resolve().parent.parent
PROJECT = "PhalanxTests.uproject"


class Host(NamedTuple):
    """Unreal's name for a system, and where its programs lie within Engine."""

    name: str
    automation_tool: str
    editor: str


HOSTS = {
    "Windows": Host("Win64", "Build/BatchFiles/RunUAT.bat", "Binaries/Win64/UnrealEditor-Cmd.exe"),
    "Linux": Host("Linux", "Build/BatchFiles/RunUAT.sh", "Binaries/Linux/UnrealEditor"),
    "Darwin": Host("Mac", "Build/BatchFiles/RunUAT.sh", "Binaries/Mac/UnrealEditor.app/Contents/MacOS/UnrealEditor"),
}


def make_project(out: Path) -> None:
    """Makes an empty project to test in. BuildPlugin empties its folder, so that must hold nothing of the user's."""
    if out.is_relative_to(PLUGIN) or PLUGIN.is_relative_to(out):
        sys.exit(f"One of {out} and the plugin lies within the other. Give another --out.")
    if out.exists() and not (out / PROJECT).is_file() and (out.is_file() or any(out.iterdir())):
        sys.exit(f"{out} holds other files. Give a new or an empty folder as --out.")

    out.mkdir(parents=True, exist_ok=True)
    project = {"FileVersion": 3, "Plugins": [{"Name": "Phalanx", "Enabled": True}]}
    (out / PROJECT).write_text(json.dumps(project), encoding="utf-8")


def build(automation_tool: Path, out: Path, platforms: str) -> None:
    """Builds for the editor, and for each platform's Development and Shipping games."""
    command = [
        str(automation_tool),
        "BuildPlugin",
        f"-Plugin={PLUGIN / 'Phalanx.uplugin'}",
        f"-Package={out / 'Plugins' / 'Phalanx'}",
        f"-TargetPlatforms={platforms}",
        "-Rocket",
    ]
    if subprocess.run(command, check=False).returncode != 0:
        sys.exit("BuildPlugin failed. Its output above has the cause.")


def run_tests(editor: Path, out: Path) -> dict[str, str]:
    """Gives each test's state. The editor's exit code does not tell them, so this reads its report."""
    report = out / "Report" / "index.json"
    report.unlink(missing_ok=True)
    command = [
        str(editor),
        str(out / PROJECT),
        "-ExecCmds=Automation RunTests Phalanx;Quit",
        f"-ReportExportPath={report.parent}",
        "-unattended",
        "-nullrhi",
        "-nosplash",
        "-stdout",
    ]
    subprocess.run(command, check=False)
    if not report.is_file():
        sys.exit(f"The editor wrote no report. See its log in {out / 'Saved' / 'Logs'}.")
    tests = json.loads(report.read_bytes())["tests"]
    return {test["fullTestPath"]: test["state"] for test in tests}


def main() -> None:
    host = HOSTS[platform.system()]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", type=Path, required=True, help="the folder that holds Engine, such as UE_5.7")
    parser.add_argument("--out", type=Path, required=True, help="a folder to build and test in, with a short path")
    parser.add_argument("--platforms", default=host.name, help="such as Win64+Android (default: %(default)s)")
    options = parser.parse_args()

    engine: Path = options.engine.resolve() / "Engine"
    out: Path = options.out.resolve()
    for program in (engine / host.automation_tool, engine / host.editor):
        if not program.is_file():
            sys.exit(f"{options.engine} is no Unreal installation: there is no {program}.")

    make_project(out)
    build(engine / host.automation_tool, out, options.platforms)
    states = run_tests(engine / host.editor, out)
    if not states:
        sys.exit("The editor found no tests, so it probably did not load the plugin.")
    failures = [f"{name}: {state}" for name, state in states.items() if state != "Success"]
    if failures:
        sys.exit("\n".join([*failures, f"The report is in {out / 'Report'}."]))
    print(f"All {len(states)} tests passed. The built plugin is {out / 'Plugins' / 'Phalanx'}.")


if __name__ == "__main__":
    main()
