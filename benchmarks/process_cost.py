"""Runs a command and prints its CPU seconds, wall seconds and peak megabytes as a JSON list."""

import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    result = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if result.returncode:
        sys.exit(result.stderr.decode())
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print([usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024])
