"""What the scorers share. They need cpsim on the PATH."""
import csv
import sqlite3
import statistics
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

REGION = """
    SELECT max(start_ns) FILTER (WHERE name = 'region_end')
         - max(end_ns) FILTER (WHERE name = 'region_begin') FROM commands"""


def output_of(*command: object) -> str:
    result = subprocess.run([str(word) for word in command],
                            capture_output=True, text=True, check=False)
    if result.returncode:
        raise SystemExit(result.stdout + result.stderr)
    return result.stdout


def region_us(trace: Path, device: str, what_ifs: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.db"
        output_of("cpsim", "run", trace, "-d", device, "--db", path,
                  *(f"--what-if={what_if}" for what_if in what_ifs))
        with closing(sqlite3.connect(path)) as database:
            return float(database.execute(REGION).fetchone()[0]) / 1e3


def read_runs(path: Path) -> dict[str, list[float]]:
    """Each application's time in each process that measured it."""
    runs: dict[str, list[float]] = {}
    with open(path, encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            runs.setdefault(row["scenario"], []).append(
                float(row["median_us"]))
    return runs


def read_times(path: Path) -> dict[str, float]:
    return {name: statistics.median(times)
            for name, times in read_runs(path).items()}
