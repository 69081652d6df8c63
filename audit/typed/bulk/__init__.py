"""Read a large regular text quickly, with the result that the scanner would give.

Nothing here knows a file format. `words` reduces each line to a skeleton, which is its punctuation. `forms`
runs the scanner on a record to learn where that skeleton has its boards, and which other words affect the
reading. `copying` then scans a few records of each kind, and reads the rest in the same way.
"""
