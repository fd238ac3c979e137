"""A program written against release 1.1's manual. That release's Python runs it on a new server.

It calls every method of the client, and prints what it learned as JSON.
"""

import json
import sys

import winnable

with winnable.Client(sys.argv[1]) as client:
    listed = [job.name for job in client.jobs()]
    job = client.run("agnes", 150, max_nodes=300)
    job = client.wait(client.retry(job, 12_000_000))
    job = client.wait(client.extend(job, 200))
    stricter = client.run("agnes", 200, rules={"spaces": "none"})
    manifest = client.manifest(job)
    endless = client.submit("agnes", 10**9)
    cancelled = client.wait(client.cancel(endless))
    client.delete(endless)
    learned = {
        "release": winnable.__version__,
        "listed": listed,
        "counts": [client.job(job.id).won, job.lost],
        "first wins": [deal.deal for deal in client.deals(job, verdicts=["won"], limit=4)],
        "solved": all(deal.moves for deal in client.deals(job, solutions=True, verdicts=["won"])),
        "rows": "".join(client.export(job)).count("\n"),
        "flips": client.compare(job, stricter).only_first - (job.won - stricter.won),
        "flip rows": "".join(client.export_flips(job, stricter)).count("\n") > 1,
        "borne out": client.rerun(manifest).checksum == manifest.checksum,
        "examples": client.summary(job).examples.won[:4],
        "cancelled": cancelled.state,
        "verdict": client.solve("agnes", 56).verdict,
        "workers": [len(client.workers()), client.status().workers],
    }
print(json.dumps(learned))
