"""Are these dice fair? Statistics that survive being checked after every throw."""

from .columns import Layout
from .export import write_csv, write_jsonl
from .files import report_on_file
from .html import to_html
from .log import audit_photos, report_on_log
from .report import MARGIN, Report, throws_needed
from .verdicts import SECONDS_PER_THROW

__all__ = [
    "MARGIN",
    "SECONDS_PER_THROW",
    "Layout",
    "Report",
    "audit_photos",
    "report_on_file",
    "report_on_log",
    "throws_needed",
    "to_html",
    "write_csv",
    "write_jsonl",
]
