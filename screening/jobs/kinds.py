"""Where each kind of job runs. Handlers are named, not imported, so that the web process never loads a model."""

from typing import NamedTuple

from screening.models import Job


class Kind(NamedTuple):
    queue: str
    handler: str


KINDS: dict[str, Kind] = {
    Job.Kind.REFIT: Kind("fit", "screening.scoring.refitting.refit_project"),
    Job.Kind.IMPORT: Kind("files", "screening.uploads.importing.import_uploads"),
    Job.Kind.BRING: Kind("files", "screening.uploads.bringing.bring_decisions"),
    Job.Kind.EMBED: Kind("files", "screening.scoring.embedding.embed_project"),
    Job.Kind.TEXTS: Kind("files", "screening.texts.reading.read_texts"),
    Job.Kind.ASSESS: Kind("llm", "screening.texts.assessing.assess_texts"),
    Job.Kind.EXTRACT: Kind("files", "extraction.runs.reading.read_documents"),
    Job.Kind.PROPOSE: Kind("llm", "extraction.runs.asking.propose"),
    Job.Kind.UNPACK: Kind("files", "screening.archive.arriving.unpack"),
    Job.Kind.DELETE: Kind("files", "screening.projects.ending.erase"),
    Job.Kind.LLM: Kind("llm", "screening.ai.asking.ask"),
}
QUEUES = sorted({kind.queue for kind in KINDS.values()})
