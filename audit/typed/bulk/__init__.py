"""Read a large regular text quickly, with the result that the scanner would give.

Nothing here knows a format. `words` gives each line a skeleton, which is its punctuation. `forms` asks the
scanner where the boards of one skeleton stand, and which other words change its reading. `copying` then
leaves the scanner a few records of each kind, and reads the rest as it read those.
"""
