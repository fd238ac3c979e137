"""A verdict for each deal and rule set, as CSV."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from winnable.errors import ConflictError
from winnable.outcomes import VERDICT_MASK, VERDICTS
from winnable.results.blocks import even_blocks
from winnable.results.data import JobData
from winnable.results.export import spreadsheet_text

WORDS = np.array([VERDICTS.get(code, "") for code in range(VERDICT_MASK + 1)], dtype=object)


def export_verdicts(columns: Sequence[tuple[str, JobData]]) -> Iterator[str]:
    """In pieces of whole lines. A job's cells are empty from its first unfinished deal on."""
    jobs = [data for _, data in columns]
    if not jobs:
        raise ConflictError("None of the study's jobs is left.")
    if len({(data.job.numbering, data.job.decks_sha256) for data in jobs}) > 1:
        raise ConflictError(
            "The study's jobs are not over the same decks, so a number would stand for different"
            " deals. Export each job by itself."
        )
    names = next((data.names for data in jobs if data.names), ())
    headings = ["deal", *["name"] * bool(names), *(label for label, _ in columns)]
    yield ",".join(map(spreadsheet_text, headings)) + "\n"
    for deals, cells in _blocks(jobs):
        if names:
            cells.insert(0, [spreadsheet_text(names[deal - 1]) for deal in deals])
        yield "".join([",".join(row) + "\n" for row in zip(map(str, deals), *cells, strict=True)])


def _blocks(jobs: Sequence[JobData]) -> Iterator[tuple[range, list[list[str]]]]:
    """Runs of deals that at least one job has, each with a list of words for every job."""
    spans = [range(data.job.first_deal, data.job.first_deal + data.job.unbroken) for data in jobs]
    ends = sorted({end for span in spans for end in (span.start, span.stop)})
    for start, stop in itertools.pairwise(ends):
        streams = {
            column: even_blocks(data.outcomes(start - span.start, stop - start))
            for column, (data, span) in enumerate(zip(jobs, spans, strict=True))
            if start in span
        }
        for blocks in zip(*streams.values(), strict=True):
            count = len(blocks[0])
            cells = [[""] * count] * len(jobs)
            for column, block in zip(streams, blocks, strict=True):
                cells[column] = WORDS[block & VERDICT_MASK].tolist()
            yield range(start, start + count), cells
            start += count
