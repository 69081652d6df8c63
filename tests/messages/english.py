"""Tell English prose from the flags, file names and commands that Japanese text also holds."""

import re

_SMALL_WORD = (
    "(?:the|an?|is|are|was|were|be|has|have|could|cannot|"
    "of|to|in|on|at|for|with|from|and|or|not|no|it|this|that)"
)
_PROSE = re.compile(rf"(?i)(?<![\w./=-])(?:{_SMALL_WORD} [a-z]{{2,}}|[a-z]{{2,}} {_SMALL_WORD})(?![\w/=-])")


def english_in(text):
    """Each pair of words of which one is a word that hardly any English sentence lacks."""
    return _PROSE.findall(text)
