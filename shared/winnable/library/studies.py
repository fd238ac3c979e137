"""Studies on this machine and on a server, as `Local.studies` and `Client.studies`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from threading import Event
from typing import Any, TypedDict

from winnable.errors import InputError
from winnable.game.dealfiles import InputFormat
from winnable.game.numbering import Numbering
from winnable.game.rules import Rules
from winnable.jobs.models import Job, Priority
from winnable.jobs.question import EngineChoice, Player
from winnable.library import inputs
from winnable.library.inputs import Decks, FilePath, Progress
from winnable.limits import MAX_MANIFEST_BYTES
from winnable.results.manifest import Manifest
from winnable.studies.manifest import StudyManifest, read_any_manifest
from winnable.studies.models import Study
from winnable.studies.requests import StudyRequest
from winnable.studies.sweeps import write_sweep

RuleSets = str | Iterable[str | Mapping[str, Any]]
Sweep = str | Iterable[str] | Mapping[str, Iterable[Any]]


class StudyOptions(TypedDict, total=False):
    """The keyword arguments of a study."""

    sweep: Sweep
    rules: Mapping[str, Any] | Rules
    precision: float
    decks: Decks
    format: InputFormat
    first_deal: int | str
    numbering: Numbering
    player: Player
    peek: bool
    tries: int
    max_nodes: int
    pruning: bool
    engine: EngineChoice
    verify: bool
    priority: Priority
    name: str


class Studies(ABC):
    """Wherever a study is asked for, its id will do.

    docs/studies.md lists the public methods. Those that take a `stop` serve the command line.
    """

    def of(self, jobs: Iterable[Job | str], name: str | None = None) -> Study:
        """Keep jobs that are there already as a study. The first is the baseline."""
        ids = [job.id if isinstance(job, Job) else job for job in jobs]
        if not ids:
            raise InputError("A study takes two jobs or more.", "jobs")
        return self._gather(inputs.checked(StudyRequest, jobs=ids, name=name))

    def rerun(
        self,
        manifest: StudyManifest | FilePath,
        decks: Decks | None = None,
        *,
        progress: Progress | None = None,
    ) -> StudyManifest:
        """Run a manifest's study again. The results agree if the two `checksum`s are equal."""
        read = manifest if isinstance(manifest, StudyManifest) else load_any_manifest(manifest)
        if isinstance(read, Manifest):
            raise InputError("This is the manifest of one job: give it to `rerun`.", "manifest")
        deal_file = None if decks is None else inputs.read_decks(decks)
        return self.manifest(self.run_again(read, deal_file, progress, Event()))

    @abstractmethod
    def __iter__(self) -> Iterator[Study]:
        """Every study, newest first, without its comparisons."""

    @abstractmethod
    def get(self, study: Study | str) -> Study:
        """A study as it stands now."""

    @abstractmethod
    def verdicts(self, study: Study | str) -> Iterator[str]:
        """A verdict for each deal and rule set, as CSV in pieces of whole lines."""

    @abstractmethod
    def manifest(self, study: Study | str) -> StudyManifest:
        """All that is needed to cite and rerun a study that has ended."""

    @abstractmethod
    def run_request(
        self,
        request: StudyRequest,
        progress: Progress | None,
        stop: Event,
        save: FilePath | None = None,
    ) -> Study:
        """Run a study until it ends or `stop` is set, and give it as it then stands."""

    @abstractmethod
    def run_again(
        self, manifest: StudyManifest, deal_file: str | None, progress: Progress | None, stop: Event
    ) -> Study:
        """The same for the study of a manifest."""

    @abstractmethod
    def _gather(self, request: StudyRequest) -> Study: ...


def study_id(study: Study | str) -> str:
    return study.id if isinstance(study, Study) else study


def load_any_manifest(path: FilePath) -> Manifest | StudyManifest:
    return read_any_manifest(inputs.read_file(path, MAX_MANIFEST_BYTES))


def study_request(rule_sets: RuleSets, deals: int | None, **options: Any) -> StudyRequest:
    """A request from `StudyOptions`."""
    decks, sweep = options.pop("decks", None), options.pop("sweep", None)
    inputs.require_one(deals=deals, precision=options.get("precision"), decks=decks)
    if isinstance(sweep, Mapping):
        sweep = [write_sweep(name, _listed(values)) for name, values in sweep.items()]
    return inputs.checked(
        StudyRequest,
        rule_sets=[_plain(rule_set) for rule_set in _listed(rule_sets)],
        sweep=_listed(sweep),
        deals=deals,
        deal_file=None if decks is None else inputs.read_decks(decks),
        **options,
    )


def _listed(values: object) -> Sequence[Any]:
    if isinstance(values, Iterable) and not isinstance(values, str | Mapping):
        return list(values)
    return [] if values is None else [values]


def _plain(rule_set: object) -> object:
    fields = rule_set if isinstance(rule_set, Mapping) else {"variant": rule_set}
    if house := inputs.house_game(fields.get("variant")):
        rule_set = {**fields, "variant": house[1], "house_rules": house[0].rules}
    if not isinstance(rule_set, Mapping):
        return rule_set
    return {
        name: value.model_dump(mode="json") if isinstance(value, Rules) else value
        for name, value in rule_set.items()
    }
