"""Time and memory of imports and exports, and how long an assessor's save takes meanwhile.

Each runs as `mastaba` does for a user, on a new SQLite database, so start-up is included.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import quantiles

import requests

from benchmarks.formats import SIZES, summaries, summary_table
from tests import crowd
from tests.processes import Site

MASTABA = [sys.executable, "manage.py"]
SUMMARIES_IN_30_MB = 39_000


def ratings(folder: Path, count: int) -> None:
    """Two assessors answer two questions on each summary."""
    with open(folder / "ratings.csv", "w") as table:
        print("topic,peer,assessor,question,value", file=table)
        for topic, peer, _ in summaries(count):
            table.writelines(
                f"{topic},{peer},{who},{q},{1 + peer % 5}\n" for who in "xy" for q in "ab"
            )


def measured(*arguments: str | Path, into: str | Path = os.devnull) -> str:
    """CPU seconds and peak megabytes, as cells of a table."""
    with open(into, "wb") as output:
        process = subprocess.Popen([*MASTABA, *arguments], stdout=output, stderr=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"mastaba {arguments[0]} failed")
    return f"{usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss // 1024}"


def scaling(home: Path) -> None:
    print("| Summaries | Step | CPU seconds | Peak MB |\n|--:|---|--:|--:|")
    measured("migrate")
    for count in SIZES:
        folder, slug, archive = home / str(count), f"size-{count}", home / "archive.mastaba"
        folder.mkdir()
        summary_table(folder, count)
        ratings(folder, count)
        steps = {
            f"Import, with {2 * count:,} judgments": measured("import", slug, folder),
            "The same import again": measured("import", slug, folder),
            "Export the judgments": measured("export", slug, "judgments"),
            "Export the archive": measured("export", slug, "archive", into=archive),
            "Import the archive": measured("import", f"copy-{count}", archive),
        }
        for name, figures in steps.items():
            print(f"| {count:,} | {name} | {figures} |", flush=True)
    print(f"| | Start-up alone | {measured('import', '--help')} |")


def first_rows(home: Path) -> None:
    """Until 100 MB of JSON Lines show their first rows."""
    (folder := home / "preview").mkdir()
    summary_table(folder, SUMMARIES_IN_30_MB * 10 // 3)
    path, start = folder / "summaries.jsonl", time.perf_counter()
    command = [*MASTABA, "import", "preview", str(path), "--dry-run"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("First rows" in line for line in process.stderr or ())
        print(f"\n| First rows of {path.stat().st_size / 1e6:.0f} MB | Seconds |\n|---|--:|")
        print(f"| By command, with Python's start | {time.perf_counter() - start:.2f} |")
        process.terminate()
    with Site(home / "site") as site:
        [session] = crowd.populate(site, 1, small={"kinds": ["rate"], "topics": 1})
        server = site.serve()
        server.wait_for((site.home / "worker-alive").exists, "the worker")
        address = f"{server.url}/api/campaigns/small/uploads/"
        headers = {
            "Cookie": f"mastaba={session}; csrftoken={crowd.CSRF}",
            "X-CSRFToken": crowd.CSRF,
        }
        with path.open("rb") as file:
            start = time.perf_counter()
            upload = requests.post(
                address, files={"files": file}, headers=headers, timeout=60
            ).json()
        print(f"| The upload itself, on loopback | {time.perf_counter() - start:.2f} |")
        start = time.perf_counter()
        while not upload["understood"]["tables"] and upload["state"] == "reading":
            time.sleep(0.05)
            upload = requests.get(f"{address}{upload['id']}/", headers=headers, timeout=60).json()
        assert upload["understood"]["tables"]
        print(f"| From then, by the API or the page | {time.perf_counter() - start:.2f} |")


def saving_during_an_import(home: Path) -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "assessment.config.settings"
    django.setup()
    from assessment.judging import saving
    from assessment.judging.models import Assignment

    small, large = home / "small", home / "large"
    for folder, write, count in ((small, ratings, 1), (large, summary_table, SUMMARIES_IN_30_MB)):
        folder.mkdir()
        write(folder, count)
    measured("import", "busy", small)
    rating = Assignment.objects.filter(campaign__slug="busy").earliest("pk")
    assert rating.assessor is not None
    process = subprocess.Popen([*MASTABA, "import", "busy", large], stderr=subprocess.DEVNULL)
    waits = []
    while process.poll() is None:
        start = time.perf_counter()
        saving.save(rating, rating.assessor, saving.Edit(rating.revision, {"answer:a": 3}))
        waits.append(1000 * (time.perf_counter() - start))
        time.sleep(0.02)
    if process.returncode:
        sys.exit("mastaba import failed")
    size, cuts = (large / "summaries.jsonl").stat().st_size / 1e6, quantiles(waits, n=20)
    print(
        "\n| Import into the same campaign | Saves | Median ms | p95 ms | Longest ms |\n"
        "|---|--:|--:|--:|--:|"
    )
    print(f"| {size:.0f} MB | {len(waits)} | {cuts[9]:.0f} | {cuts[18]:.0f} | {max(waits):.0f} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"MASTABA_HOME": home, "DATABASE_URL": "", "REDIS_URL": ""}
        scaling(Path(home))
        first_rows(Path(home))
        saving_during_an_import(Path(home))


if __name__ == "__main__":
    main()
