#!/usr/bin/env python3
"""Prints the speed-up that cpsim's top advice predicts for each application,
beside the one measured. Needs cpsim on the PATH."""
import argparse
import json
import statistics
from pathlib import Path

from regions import output_of, read_runs, region_us


def top_advice(trace: Path, device: str) -> list[str]:
    advice = json.loads(
        output_of("cpsim", "advise", trace, "-d", device, "--json"))["advice"]
    return list(advice[0]["what_if"]) if advice else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", type=Path,
                        help="a folder of NAME-before.trace.gz")
    parser.add_argument("times", type=Path, help="the times.csv of measure")
    parser.add_argument("-d", "--device", default="h100")
    parser.add_argument("--within", type=float, metavar="PERCENT",
                        help="fail if the mean error is greater")
    given = parser.parse_args()
    runs = read_runs(given.times)
    errors = []
    print("| Application | Advice | Predicted | Measured | By process "
          "| Error |\n" + "| --- " * 6 + "|")
    for name in [name.removesuffix("-before") for name in runs
                 if name.endswith("-before")]:
        if f"{name}-after" not in runs:
            raise SystemExit(f"{given.times} lacks {name}-after")
        before, after = runs[f"{name}-before"], runs[f"{name}-after"]
        trace = given.traces / f"{name}-before.trace.gz"
        advice = top_advice(trace, given.device)
        predicted = (region_us(trace, given.device, [])
                     / region_us(trace, given.device, advice))
        measured = statistics.median(before) / statistics.median(after)
        each = [one / other for one, other in zip(before, after)]
        errors.append(100 * abs(predicted / measured - 1))
        print(f"| {name} | {' + '.join(advice)} | {predicted:.2f} "
              f"| {measured:.2f} | {min(each):.2f} to {max(each):.2f} "
              f"| {predicted / measured - 1:+.1%} |")
    if not errors:
        raise SystemExit(f"{given.times} has no NAME-before")
    print(f"\nMean error {statistics.mean(errors):.1f}%; "
          f"{sum(error <= 5 for error in errors)} of {len(errors)} within 5%")
    if given.within is not None and statistics.mean(errors) > given.within:
        raise SystemExit(f"the mean error is over {given.within}%")


if __name__ == "__main__":
    main()
