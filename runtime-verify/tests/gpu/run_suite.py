#!/usr/bin/env python3
"""Runs one suite of the tests that need a GPU. Exits with 77, which CTest shows as skipped, without one.

To test on a machine that has a GPU but not the analyzer, fill a folder with `--findings DIR prepare` on one
that has, and pass the same folder there.
"""

from __future__ import annotations

import argparse
import ctypes
import difflib
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
SKIPPED = 77
ALL_FOLDERS = ("core", "device", "host", "races", "streams")
RACE_FOLDERS = ("races/missing-barrier", "races/unsynced-device-copy", "races/early-dependent-read")
# The fix of any other kind moves or removes the very statement.
TWIN_KINDS = {
    "race",
    "early-read",
    "early-flag",
    "pending-copy",
    "pageable-copy",
    "implicit-sync",
    "wrong-stream",
    "stream-race",
}
SECONDS = 300

Json = dict[str, Any]


@dataclass
class Setup:
    build: Path
    findings: Path
    scratch: Path

    @property
    def tpverify(self) -> Path:
        return self.build / "tpverify"


def run(*command: str | Path, must_pass: bool = False) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=SECONDS, check=False)
    if must_pass and done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done


def has_gpu() -> bool:
    try:
        return bool(ctypes.CDLL("libcuda.so.1").cuInit(0) == 0)
    except OSError:
        return False


def twin_of(source: Path) -> Path:
    return source.with_stem(f"{source.stem}_fixed")


def fixtures(*folders: str) -> list[Path]:
    """The buggy fixtures of these folders that have a fixed twin, and all those of the core folder."""
    files = sorted(file for folder in folders for file in (ROOT / "fixtures" / folder).rglob("*.cu"))
    buggy = [file for file in files if "// expect:" in file.read_text()]
    return [file for file in buggy if twin_of(file).exists() or file.parent.name == "core"]


def twins(*folders: str) -> list[Path]:
    return [twin_of(file) for file in fixtures(*folders) if twin_of(file).exists()]


def findings_of(setup: Setup, source: Path) -> Path:
    sarif = setup.findings / f"{source.stem}.sarif"
    if not sarif.exists():
        done = run(setup.build / "tpcheck", "--all-sites", "--format", "sarif", "-o", sarif, source)
        if done.returncode > 1:
            raise RuntimeError(done.stderr)
    return sarif


def read_run(sarif: Path) -> Json:
    return dict(json.loads(sarif.read_text())["runs"][0])


def verify(setup: Setup, source: Path, *options: str) -> Json:
    output = setup.scratch / f"{source.stem}.out.sarif"
    run(setup.tpverify, findings_of(setup, source), "--root", ROOT, "-o", output, *options)
    return read_run(output)


def in_parallel(work: Callable[[Path], list[Json]], sources: list[Path]) -> list[tuple[Path, Json]]:
    with ThreadPoolExecutor(min(12, os.cpu_count() or 1)) as pool:
        return [(sources[i], item) for i, items in enumerate(pool.map(work, sources)) for item in items]


def show(source: Path, verdict: Json) -> str:
    print(f"{source.stem}: {verdict['status']}: {verdict['evidence']}")
    return str(verdict["status"])


def confirms_share(setup: Setup, share: float, *folders: str) -> bool:
    """This share of the folders' warnings and errors is confirmed, with no harness."""
    results = in_parallel(lambda source: verify(setup, source)["results"], fixtures(*folders))
    statuses = [show(source, result["properties"]["verdict"]) for source, result in results]
    print(f"confirmed {statuses.count('confirmed')} of {len(statuses)}")
    return bool(statuses) and statuses.count("confirmed") >= share * len(statuses)


def suite_control(setup: Setup) -> bool:
    """The fixed twins' launches run with every site probed: threads come, and nothing is confirmed."""
    launches = in_parallel(
        lambda source: verify(setup, source, "--all-sites")["properties"]["launches"],
        twins("core", "device"),
    )
    statuses = [show(source, launch["verdict"]) for source, launch in launches]
    counted = sum(launch["verdict"].get("arrivals", 0) > 0 for _, launch in launches)
    print(f"{len(statuses)} launches, {counted} with arrivals, {statuses.count('confirmed')} confirmed")
    return 0 < counted == len(statuses) == statuses.count("not-reproduced")


def verify_results(setup: Setup, name: str, results: list[Json]) -> list[Json]:
    sarif = setup.scratch / f"{name}.sarif"
    sarif.write_text(json.dumps({"runs": [{"results": results}]}))
    run(setup.tpverify, sarif, "--root", ROOT, "-o", sarif)
    return list(read_run(sarif)["results"])


def verify_on_twin(setup: Setup, source: Path) -> list[Json]:
    """Looks for a fixture's findings at the same statements of its fixed twin."""
    twin = twin_of(source)
    if not twin.exists():
        return []
    before, after = (
        [line.partition("//")[0].strip() for line in file.read_text().splitlines()] for file in (source, twin)
    )
    moved = {
        start + i + 1: new_start + i + 1
        for _, start, end, new_start, new_end in difflib.SequenceMatcher(None, before, after).get_opcodes()
        if end - start == new_end - new_start
        for i in range(end - start)
    }
    results = []
    for result in read_run(findings_of(setup, source))["results"]:
        replay = result["properties"]["replay"]
        line = result["locations"][0]["physicalLocation"]["region"]["startLine"]
        # The fix need not remove a finding that the fixture only allows.
        if f"allow: {result['ruleId']}" in source.read_text().splitlines()[line - 1]:
            continue
        if replay["kind"] in TWIN_KINDS and all(site["line"] in moved for site in replay["sites"]):
            for site in replay["sites"]:
                site.update(file=str(twin), line=moved[site["line"]])
            replay["unit"]["file"] = str(twin)
            replay.get("source", {}).pop("pieces", None)
            results.append(result)
    return verify_results(setup, twin.stem, results) if results else []


def suite_twins(setup: Setup) -> bool:
    """The fix of a race or a host bug leaves nothing to confirm."""
    results = in_parallel(lambda source: verify_on_twin(setup, source), fixtures(*ALL_FOLDERS))
    statuses = [show(source, result["properties"]["verdict"]) for source, result in results]
    ran = statuses.count("not-reproduced")
    print(f"{len(statuses)} findings, {statuses.count('confirmed')} confirmed, {ran} not reproduced")
    return "confirmed" not in statuses and ran > 0.8 * len(statuses)


def marked_verdicts(source: Path) -> dict[int, str]:
    lines = enumerate(source.read_text().splitlines(), 1)
    return {number: line.partition("// verdict: ")[2] for number, line in lines if "// verdict: " in line}


def has_marked_verdicts(source: Path, results: list[Json]) -> bool:
    seen = {}
    for result in results:
        show(source, result["properties"]["verdict"])
        line = result["properties"]["replay"]["sites"][0]["line"]
        seen[line] = result["properties"]["verdict"]
    return all(
        text in seen.get(line, {}).get("evidence", "")
        and (seen[line]["status"] == "confirmed" or " was cut out" not in text)
        for line, text in marked_verdicts(source).items()
    )


def suite_counts(setup: Setup) -> bool:
    """The counts of named barriers and mbarriers are judged, right ones too, and none hangs."""
    source = HERE / "barrier_counts.cu"
    launches = read_run(findings_of(setup, source))["properties"]["launches"]
    launches.sort(key=lambda launch: launch["kernel"]["line"])
    for index, line in enumerate(marked_verdicts(source)):
        site = {"role": "barrier", "file": source.name, "line": line}
        launches[index].update(kind="barrier-mismatch", sites=[site])
    results = [{"properties": {"replay": launch}} for launch in launches]
    return has_marked_verdicts(source, verify_results(setup, source.stem, results))


def suite_cut_outs(setup: Setup) -> bool:
    """Code runs although its file does not compile, unless it needs what is missing."""
    source = HERE / "cut_outs.cu"
    return has_marked_verdicts(source, verify(setup, source)["results"])


def suite_sample(setup: Setup) -> bool:
    """Each kind of kernel is replayed, and one that faults or hangs costs only its own verdict."""
    folder, output = HERE.parent / "samples", setup.scratch / "out.sarif"
    done = run(setup.tpverify, folder / "findings-v1.sarif", "--root", folder, "--timeout", "4", "-o", output)
    print(done.stdout, done.stderr, sep="", end="")
    expected = [
        "confirmed: 232 of 256 threads of block 0 arrived at line 17; 24 were at line 21",
        "confirmed: 63 of 64 threads",
        "not-run: the kernel faulted",
        "not-run: the kernel did not end within 4 s",
        "not-reproduced: in 9 launches",
        "confirmed: 36 of 64 threads of block 1",
        "confirmed: block 0 was still waiting",
        "no fence ran",
        "not-run: nothing in the file instantiates",
        "not-run: kernels.cu has no main",
    ]
    verdicts = [result["properties"]["verdict"] for result in read_run(output)["results"]]
    seen = [f"{verdict['status']}: {verdict['evidence']}" for verdict in verdicts]
    return done.returncode == 1 and len(seen) == len(expected) and all(map(str.__contains__, seen, expected))


def suite_program(setup: Setup) -> bool:
    """Probes in the user's own program confirm its bugs, and change none of its answers."""
    source, program, output = HERE / "user_program.cu", setup.scratch / "program", setup.scratch / "out.sarif"
    sarif = findings_of(setup, source)
    passed = True
    for flags in ([], ["-rdc=true", "-O3"]):
        command = [setup.tpverify, "--findings", sarif, "nvcc", "-arch=native", *flags, source, "-o", program]
        run(*map(str, command), must_pass=True)
        watched = run(setup.tpverify, "run", "--findings", sarif, "-o", output, "--", program)
        statuses = [show(source, result["properties"]["verdict"]) for result in read_run(output)["results"]]
        answers = [watched.stdout.partition("\n")[0], run(program).stdout.strip()]
        print(answers)
        passed &= statuses == ["confirmed"] * 3 and answers == ["wrong answers: 0"] * 2
    return passed


def marked_lines(source: Path) -> set[int]:
    lines = source.read_text().splitlines()
    return {number for number, line in enumerate(lines, 1) if re.search(r"(//|#) waits$", line)}


def reports_marked_lines(source: Path, done: subprocess.CompletedProcess[str]) -> bool:
    print(done.stdout, done.stderr, sep="", end="")
    places = re.findall(r"^(.*): warning: the host waited", done.stderr, re.MULTILINE)
    return done.returncode == 0 and sorted(places) == sorted(f"{source}:{n}" for n in marked_lines(source))


def suite_waits(setup: Setup) -> bool:
    """The sync debug mode names the user's lines: plain, scoped from C, as an error, and with a rival."""
    source, libraries = HERE / "waits.cu", setup.build / "lib"
    linked = [f"-I{ROOT}/runtime-verify/include", f"-L{libraries}", f"-Xlinker=-rpath={libraries}"]
    variants = {
        "plain": [],
        "threads": ["--default-stream=per-thread", "-O2"],
        "scoped": ["-DSCOPED", "-ltpverify", *linked],
        "rival": ["-DSCOPED", "-DRIVAL", "-ltpverify", "-lcupti", *linked],
    }

    def build(name: str) -> Path:
        run("nvcc", "-g", source, *variants[name], "-o", setup.scratch / name, must_pass=True)
        return setup.scratch / name

    def watch(mode: str, program: Path) -> subprocess.CompletedProcess[str]:
        return run(setup.tpverify, "run", "--sync-debug-mode", mode, "--", program)

    with ThreadPoolExecutor() as pool:
        plain, threads, scoped, rival = pool.map(build, variants)
    warned, stopped, refused = watch("warn", plain), watch("error", plain), run(rival)
    print(stopped.stderr, refused.stdout, refused.stderr, sep="", end="")
    first = f"{source}:{min(marked_lines(source))}: error: cudaMemcpy "
    listings = [warned, watch("warn", threads), run(scoped), watch("default", scoped)]
    checks = [
        *(reports_marked_lines(source, done) for done in listings),
        "cudaMemcpy: 5 calls" in warned.stderr,
        stopped.returncode == 1 and stopped.stderr.startswith(first) and "ended" not in stopped.stdout,
        "another profiler holds CUPTI" in refused.stdout,
    ]
    print(checks)
    return all(checks)


def suite_torch(setup: Setup) -> bool:
    """The sync debug mode reports the PyTorch operations that wait, and no others."""
    source = HERE / "torch_operations.py"
    return reports_marked_lines(source, run(setup.tpverify, "run", "--", sys.executable, source))


def prepare(setup: Setup) -> bool:
    own = [HERE / f"{name}.cu" for name in ("user_program", "barrier_counts", "cut_outs")]
    for source in [*fixtures(*ALL_FOLDERS), *twins("core", "device"), *own]:
        findings_of(setup, source)
    return True


SUITES: dict[str, Callable[[Setup], bool]] = {
    "kernels": lambda setup: confirms_share(setup, 0.9, "core", "device"),
    "races": lambda setup: confirms_share(setup, 0.9, *RACE_FOLDERS),
    "host": lambda setup: confirms_share(setup, 0.8, "host"),
    "streams": lambda setup: confirms_share(setup, 0.5, "streams"),
    "counts": suite_counts,
    "cut_outs": suite_cut_outs,
    "control": suite_control,
    "twins": suite_twins,
    "sample": suite_sample,
    "program": suite_program,
    "waits": suite_waits,
    "torch": suite_torch,
    "prepare": prepare,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the folder with the programs")
    parser.add_argument("--findings", type=Path, help="a folder that keeps each fixture's SARIF")
    options = parser.parse_args()
    if options.suite != "prepare" and not has_gpu():
        print("skipped: there is no GPU")
        return SKIPPED
    if options.suite == "torch" and not importlib.util.find_spec("torch"):
        print("skipped: PyTorch is not installed")
        return SKIPPED
    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(options.build.resolve(), Path(options.findings or scratch).resolve(), Path(scratch))
        setup.findings.mkdir(parents=True, exist_ok=True)
        return 0 if SUITES[options.suite](setup) else 1


if __name__ == "__main__":
    sys.exit(main())
