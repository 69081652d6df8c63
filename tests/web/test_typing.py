"""No slip of a key records another board, or loses one. These run in a real browser."""

from playwright.sync_api import expect

from audit import run_audit
from tests.deals import deals
from tests.web.using import boards, enter, paste, said, shows, visit

DEAL, BAD, OTHER_BAD = "2 8 3/6 4 1/0 5 7", "2 1 3/4 5 6/7 0 8", "8 0 7/6 5 4/3 1 2"
SMALL = deals(4, side=3)
KEYS = {"\t": "Tab", ">": "ArrowRight", "<": "Backspace", "\n": "Enter"}


def press(page, keys):
    for key in keys:
        page.keyboard.press(KEYS.get(key, key))


def in_grid(page, form):
    cells = page.locator(f"{form} td input").evaluate_all("cells => cells.map((cell) => cell.value || '0')")
    return " ".join(cells)


def confirmed(folder):
    return run_audit(folder).trials[["board", "confirmed"]].to_numpy().tolist()


def test_each_habit_of_typing_fills_the_new_grid_and_the_mending_grid_alike(page, serve, folder):
    (folder / "boards.txt").write_text("1 2 3/4 4 6/7 8 0", encoding="utf-8")
    visit(page, serve(goals=["standard"]))
    page.select_option("#layout", "3x3")
    habits = [
        "283641 57",
        "283641057",
        "2 8 3 6 4 1 0 5 7",
        "2 8 3 6 4 1  5 7",
        "283 641 057",
        "283/641/ 57",
        "2\t8\t3\t6\t4\t1\t0\t5\t7",
        "2>8>3>6>4>1>0>5>7",
        "28364 <1 75<<57",
    ]
    for form in ("#add", "#doubtful"):
        for keys in habits:
            page.locator(f"{form} td input").evaluate_all("cells => cells.forEach((cell) => cell.value = 9)")
            page.locator(f"{form} td input").first.click()
            press(page, keys)
            assert in_grid(page, form) == DEAL.replace("/", " "), (form, keys)
    page.keyboard.press("Enter")
    shows(page, "#all-trials", "corrected")
    assert boards(folder) == [DEAL]


def test_a_space_is_the_blank_in_any_cell_and_ends_a_number_that_could_go_on(page, serve, folder):
    visit(page, serve())
    page.select_option("#layout", "3x3")
    page.locator("#add input").first.focus()
    dealt = [f"{'28364157'[:cell]}0{'28364157'[cell:]}" for cell in range(9)]
    press(page, "".join(f"{board.replace('0', ' ')}\n" for board in dealt))
    page.select_option("#layout", "4x4")
    page.locator("#add input").first.focus()
    press(page, "125971  6134\n153810\n21411\n")
    shows(page, "#all-trials h2", "(10)")
    assert [board.replace(" ", "").replace("/", "") for board in boards(folder)[:9]] == dealt
    assert boards(folder)[9] == "12 5 9 7/1 0 6 13/4 15 3 8/10 2 14 11"


def test_keys_that_leave_the_blank_in_doubt_record_nothing(page, serve, folder):
    visit(page, serve())
    page.select_option("#layout", "3x3")
    page.locator("#add input").first.focus()
    press(page, "2 8 3 6 4 1 5 7\n")
    expect(page.locator("#add input:invalid")).to_be_focused()
    press(page, "<<<0 5 7\n283 641 57\n")
    expect(page.locator("#add input").last).to_have_value("5?7")
    shows(page, "#all-trials h2", "(1)")
    assert boards(folder) == [DEAL]


def test_an_ime_fills_the_grid(page, serve):
    visit(page, serve())
    page.select_option("#layout", "3x3")
    page.locator("#add input").first.focus()
    ime = page.context.new_cdp_session(page)
    for text in ("２", "８３６４１　５７"):
        ime.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
        ime.send("Input.insertText", {"text": text})
    assert in_grid(page, "#add") == DEAL.replace("/", " ")


def test_neither_a_failing_board_nor_a_misread_takes_the_keyboard(page, serve, folder, shots):
    visit(page, serve(goals=["standard"]))
    page.keyboard.type(f"{BAD}\n")
    shows(page, "#offers", "Take the second look")
    page.keyboard.type(f"{SMALL[0]}\n")
    paste(page, shots / "14.png")
    shows(page, "#receipts", "MISREAD")
    shows(page, "#doubtful", "shot-001.png")
    page.keyboard.type(f"{SMALL[1]}\n")
    shows(page, "#all-trials h2", "(4)")
    assert boards(folder)[:3] == [BAD, *SMALL[:2]]


def test_another_board_at_a_second_look_is_a_new_deal_and_replaces_nothing(page, serve, folder):
    visit(page, serve(goals=["standard"]))
    page.keyboard.type(f"{BAD}\n")
    for count in (2, 3):
        page.click("#offers button")
        page.keyboard.type(f"{DEAL}\n3\n")
        shows(page, "#all-trials h2", f"({count})")
        said(page, "kept as a new deal")
    page.click("#offers button")
    page.keyboard.type(f"{BAD}\n3\n{SMALL[0]}\n")  # the next board comes before the answer
    shows(page, "#all-trials h2", "(4)")
    assert confirmed(folder) == [[BAD, True], [DEAL, False], [DEAL, False], [SMALL[0], False]]


def test_a_look_opens_empty_after_later_and_closes_once_it_is_needless(page, serve):
    visit(page, serve())
    page.click(".named [value=standard]")
    said(page, "The goal is set")
    for board in (BAD, OTHER_BAD):
        enter(page, "#board", board)
    expect(page.locator("#offers button")).to_have_count(2)
    page.locator("#offers button").first.click()
    page.keyboard.type(f"{OTHER_BAD}\n7")
    page.click("#later")
    page.locator("#offers button").last.click()
    for field in ("#again-board", "[name=top_right]"):
        expect(page.locator(field)).to_have_value("")
    page.click(".named [value=snake]")
    expect(page.locator("#again")).to_be_hidden()
    expect(page.locator("#offers button")).to_have_count(0)


def test_a_refused_board_keeps_its_lines_in_a_list_of_its_own_tab(page, serve, folder):
    address, short = serve(), "2 8 3\n6 4\n0 5 7"
    visit(page, address)
    enter(page, "#board", short)
    expect(page.locator("#refused textarea")).to_have_value(short)
    page.keyboard.type(f"{SMALL[0]}\n")
    shows(page, "#all-trials h2", "(1)")
    visit(other := page.context.new_page(), address)
    expect(other.locator("#refused li, #outbox li")).to_have_count(0)
    page.reload()
    expect(page.locator("#refused textarea")).to_have_value(short)
    enter(page, "#refused textarea", DEAL)
    shows(page, "#all-trials h2", "(2)")
    assert boards(folder) == [SMALL[0], DEAL]


def test_an_unsent_board_is_its_tabs_own_until_that_tab_is_closed(page, serve, folder):
    address, first = serve(), page.context.new_page()
    visit(first, address)
    first.route("**/do/add-board", lambda route: route.abort())
    enter(first, "#board", DEAL)
    shows(first, "#outbox", DEAL)
    visit(page, address)
    enter(page, "#board", SMALL[0])
    shows(page, "#all-trials h2", "(1)")
    first.close()
    shows(page, "#all-trials h2", "(2)")
    assert boards(folder) == [SMALL[0], DEAL]
