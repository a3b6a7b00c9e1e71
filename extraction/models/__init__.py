from extraction.models.outcomes import Item, Outcome, Protocol
from extraction.models.reports import Article, Detail, Report
from extraction.models.results import Entry, Proposal

__all__ = ["Article", "Detail", "Entry", "Item", "Outcome", "Proposal", "Protocol", "Report"]
