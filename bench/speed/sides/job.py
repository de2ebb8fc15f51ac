"""What the Python sides share. job.ts describes the jobs and the timings."""

import json
import sys
import time


def seconds_of(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def serve(measure):
    with open(sys.argv[1], encoding="utf8") as file:
        job = json.load(file)
    print(json.dumps([measure(job, setting) for setting in job["settings"]]))


def time_decoding(job, decode):
    decode(job["warmUp"])
    outputs = []
    seconds = [seconds_of(lambda: outputs.extend(decode(texts))) for texts in job["requests"]]
    return {"seconds": seconds, "outputs": outputs}


def by_length(sources, size, work):
    """Gives `work` batches of like length, longest first, and puts the outputs that it yields back in order."""
    order = sorted(range(len(sources)), key=lambda index: -len(sources[index]))
    batches = [[sources[index] for index in order[start : start + size]] for start in range(0, len(order), size)]
    return [output for _, output in sorted(zip(order, work(batches), strict=True))]
