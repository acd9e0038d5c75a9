"""CPU time and peak memory of reading an evaluation of TAC size, and of ten times that."""

import io
import json
import random
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

SIZES = (7_000, 70_000)
PEERS = 70
READ = """
import resource, sys, time
from scoring.formats.importing import read_evaluation
start = time.process_time()
taken = read_evaluation(sys.argv[1:]).report.taken
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
print(taken["summaries"], f"{time.process_time() - start:.2f}", peak)
"""


def summaries(count: int) -> Iterator[tuple[str, int, str]]:
    """Seeded nonsense of 100 words, with characters outside ASCII."""
    generator = random.Random(0)
    words = ["".join(generator.choices("abcdefghié’", k=5)) for _ in range(5000)]
    for number in range(count):
        yield (
            f"D{1000 + number // PEERS}-A",
            number % PEERS,
            " ".join(generator.choices(words, k=100)),
        )


def summary_table(folder: Path, count: int) -> None:
    with open(folder / "summaries.jsonl", "w", encoding="utf-8") as table:
        for topic, peer, text in summaries(count):
            row = {"topic": topic, "peer": peer, "text": text}
            print(json.dumps(row, ensure_ascii=False), file=table)


def three_tables(folder: Path, count: int) -> None:
    summary_table(folder, count)
    for name, column, metrics in (("ratings", "question", "ab"), ("scores", "metric", "cde")):
        with open(folder / f"{name}.csv", "w") as table:
            print(f"topic,peer,{column},value", file=table)
            for topic, peer, _ in summaries(count):
                table.writelines(f"{topic},{peer},{metric},{peer % 5}\n" for metric in metrics)


def archive(folder: Path, count: int) -> None:
    with tarfile.open(folder / "peers.tgz", "w:gz", compresslevel=1) as tar:
        for topic, peer, text in summaries(count):
            entry = tarfile.TarInfo(f"ROUGE/peers/{topic}.M.100.A.{peer}")
            entry.size = len(text.encode())
            tar.addfile(entry, io.BytesIO(text.encode()))


INPUTS = {
    "Summary table": summary_table,
    "The same, with 2 ratings and 3 scores for each": three_tables,
    "Archive with a file for each summary": archive,
}


def main() -> None:
    print("| Input | Summaries | CPU seconds | Peak MB |\n|---|--:|--:|--:|")
    for name, write in INPUTS.items():
        for count in SIZES:
            with tempfile.TemporaryDirectory() as folder:
                write(Path(folder), count)
                figures = subprocess.check_output([sys.executable, "-c", READ, folder], text=True)
            print("|", " | ".join([name, *figures.split()]), "|")


if __name__ == "__main__":
    main()
