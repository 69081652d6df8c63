"""All that is kept on disk. `folder.Store` is the way to read and change what a folder remembers.

`log`, `corrections`, `capture_note` and `protocols` each hold one format. `migrations` opens older ones.
"""
