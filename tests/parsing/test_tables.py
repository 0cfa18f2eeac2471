from brainexec.parsing import Line, read_aligned, read_barred


def lines(*texts):
    return [Line(number, text.rstrip()[:2000], text) for number, text in enumerate(texts, 1)]


def test_aligned_table_keeps_empty_cells_and_leaves_other_lines():
    table = read_aligned(lines("NAME   LAST SEEN   AGE", "web                3d", "connection to the server was lost"))
    assert (table.header, table.rows) == (["NAME", "LAST SEEN", "AGE"], [["web", "", "3d"]])
    assert len(table.lines) == 2


def test_bar_inside_a_value_does_not_split_it():
    assert read_barred(lines(" id | rule ", "----+------", "  1 | a|b")).rows == [["1", "a|b"]]


def test_wide_characters_may_shift_the_bars():
    assert read_barred(lines("│ city │ n │", "│ 東京 │ 2 │")).rows == [["東京", "2"]]


def test_long_value_is_read_whole():
    value = "x" * 3000
    assert read_barred(lines("id | text", f" 1 | {value}")).rows == [["1", value]]
    assert read_aligned(lines("id  text", f"1   {value}")).rows == [["1", value]]
