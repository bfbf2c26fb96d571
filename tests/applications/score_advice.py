#!/usr/bin/env python3
"""Prints the speed-up that cpsim's top advice predicts for each application,
beside the one measured. Needs cpsim on the PATH."""
import argparse
import json
import statistics
from pathlib import Path

from regions import output_of, read_times, region_us

# Its copies repay pinning only over the many rounds of the region that are
# timed, and a recording has one.
APPLIED = {"batch-before": ["pinned", "more-queues=1"]}


def recorded(program: Path, name: str, folder: Path) -> Path:
    trace = folder / f"{name}.trace"
    if not trace.exists():
        output_of("cpsim", "record", "-o", trace, "--", program, name)
    output_of("cpsim", "check", trace)
    return trace


def top_advice(trace: Path, device: str) -> list[str]:
    advice = json.loads(
        output_of("cpsim", "advise", trace, "-d", device, "--json"))["advice"]
    return list(advice[0]["what_if"]) if advice else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="build/applications/advice")
    parser.add_argument("traces", type=Path,
                        help="a folder; the traces that it lacks are recorded")
    parser.add_argument("times", type=Path, nargs="?",
                        help="the times.csv of tests/applications/measure")
    parser.add_argument("-d", "--device", default="h100")
    options = parser.parse_args()
    program, device = options.program.resolve(), options.device
    names = output_of(program).split()
    times = read_times(options.times) if options.times else {}
    if times and not set(names) <= set(times):
        raise SystemExit(f"{options.times} lacks some of the applications")
    options.traces.mkdir(parents=True, exist_ok=True)
    errors = []
    print("| Application | Advice | Predicted | From the new code "
          "| Measured | Error |\n" + "| --- " * 6 + "|")
    for before, after in zip(names[::2], names[1::2]):
        trace = recorded(program, before, options.traces)
        advice = APPLIED.get(before) or top_advice(trace, device)
        before_us = region_us(trace, device, [])
        predicted = before_us / region_us(trace, device, advice)
        rerecorded = before_us / region_us(
            recorded(program, after, options.traces), device, [])
        cells = [before.removesuffix("-before"), " + ".join(advice),
                 f"{predicted:.3f}", f"{rerecorded:.3f}", "", ""]
        if times:
            measured = times[before] / times[after]
            errors.append(abs(predicted / measured - 1))
            cells[-2:] = f"{measured:.3f}", f"{predicted / measured - 1:+.1%}"
        print("| " + " | ".join(cells) + " |")
    if errors:
        print(f"\nMean error {statistics.mean(errors):.1%}; "
              f"{sum(error <= 0.05 for error in errors)} of {len(errors)} "
              "within 5%")


if __name__ == "__main__":
    main()
