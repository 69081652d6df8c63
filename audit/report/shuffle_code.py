"""The correct shuffle as code for the game's author, with the goal of each size that was audited."""

import jinja2

from audit.analysis.result import Audit
from audit.report.causes import faults_of

_LANGUAGES = ("JavaScript", "Python")
_MOST_SIZES = 12
_MOST_CELLS_LISTED = 400  # the functions serve a larger board too, but its goal would fill the page


def shuffle_code(audit: Audit) -> dict[str, str]:
    """The code by its language, or nothing where no fix asks for it."""
    sizes = audit.sizes[:_MOST_SIZES]
    if not any(
        each.needs_shuffle for result in audit.sizes for each in (*result.findings, *faults_of(result))
    ):
        return {}
    goals = [result.goals.boards[0] for result in sizes if result.size.cells <= _MOST_CELLS_LISTED]
    files = jinja2.Environment(loader=jinja2.PackageLoader("audit.report", "shuffles"), trim_blocks=True)
    return {name: files.get_template(f"{name.lower()}.txt").render(goals=goals) for name in _LANGUAGES}
