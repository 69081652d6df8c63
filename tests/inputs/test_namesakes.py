from audit import run_audit


def test_files_of_one_name_are_told_apart_without_their_whole_paths(tmp_path):
    files = [tmp_path / "private" / day / "boards.txt" for day in ("monday", "tuesday")]
    for file, board in zip(files, ("1 2 3/4 5 6/7 0 8", "1 2 3/4 0 6/7 5 8"), strict=True):
        file.parent.mkdir(parents=True)
        file.write_text(board, encoding="utf-8")
    assert run_audit(files).trials["source"].tolist() == ["monday/boards.txt:1", "tuesday/boards.txt:1"]
