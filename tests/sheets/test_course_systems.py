"""Tables in the layouts of course systems, with made-up students."""

from pathlib import Path

import pytest

from markov_exact.errors import MarkovError
from markov_exact.sheets.rosters import read_roster
from tests.command import markov_exact
from tests.sheets.examples import CANVAS_GRADEBOOK, FIXED, RIGHT, VARIED, sheet, table

N, T, PI = RIGHT
PERIODS = "problems:\n" + "- {model: {transitions: [[0, 1], [1, 0]]}, parts: [period]}\n" * 2
CANVAS = ["name", "id", "sis_id", "section", "section_id", "submitted", "attempt"]
ADA = ["Ada Li", 31, "s7001", "A", 4, "2027-03-01 09:00:00 UTC", 1]
SCORES = ["n correct", "n incorrect", "score"]
BLACKBOARD = ["Question ID", "Question", "Answer", "Possible Points", "Auto Score", "Manual Score"]


def blackboard(*asked):
    return [
        [f"Question ID {i}", question, answer, 2, "", ""]
        for i, (question, answer) in enumerate(asked, 1)
    ]


IN_ORDER = blackboard(("<p>1a Find N</p>", f"<p>{N}</p>"), ("1b Times", T), ("2a Find π", PI))
SHUFFLED = blackboard(("2a Find π", PI), ("<p>1a Find N</p>", N), ("1b Times", "<Unanswered>"))
TABLES = {
    "Canvas": [
        [*CANVAS, "903: (2a) Find π", "1.0", "901: 1a", "2.0", "902: 1b: Times", "3.0", *SCORES],
        [*ADA, PI, "0.0", N, "0.0", T, "0.0", 0, 3, "0.0"],
        ["Bo Ek", 32, *ADA[2:], PI, "1.0", N, "0.0", "", "0.0", 1, 2, "1.0"],
    ],
    "Canvas, by order": [
        [*CANVAS, "1: Find N", "2.0", "2: 2 states are transient", "3.0", "3: π?", "1.0", *SCORES],
        [*ADA, N, "0.0", T, "0.0", PI, "0.0", 0, 3, "0.0"],
        ["Bo Ek", 32, *ADA[2:], N, "0.0", "", "0.0", PI, "0.0", 0, 3, "0.0"],
    ],
    "Moodle": [
        ["Last name", "First name", "Status", "Grade/6.00"]
        + [f"{word} {i}" for i in "123" for word in ("Question", "Response", "Right answer")],
        ["Li", "Ada", "Finished", "0.00", "2a π", PI, "x", "1a N", N, "x", "1b t", T, "x"],
        ["Ek", "Bo", "Finished", "0.00", "2a π", PI, "x", "1a N", N, "x", "1b t", "-", T],
    ],
    "Moodle, in German": [
        ["Nachname", "Vorname", "Bewertung/6,00", "Antwort 1", "Antwort 2", "Antwort 3"],
        ["Li", "Ada", "-", N, T, PI],
        ["Ek", "Bo", "-", N, "-", PI],
    ],
    "Blackboard": [
        ["Username", "Last Name", "First Name", *(f"{t} {i}" for i in "123" for t in BLACKBOARD)],
        ["ali", "Li", "Ada", *(x for own in IN_ORDER for x in own)],
        ["bek", "Ek", "Bo", *(x for own in SHUFFLED for x in own)],
    ],
    "Blackboard, a row for each question": [
        ["Username", "Last Name", "First Name", *BLACKBOARD],
        *(["ali", "Li", "Ada", *own] for own in IN_ORDER),
        *(["bek", "Ek", "Bo", *own] for own in SHUFFLED),
    ],
    "Gradescope": [
        ["First Name", "Last Name", "Student ID", "Submission ID"]
        + [f"Question {i} {t}" for i in ("1.1", "1.2", "2") for t in ("Score", "Response")],
        ["Ada", "Li", 7001, 55, "0.0", N, "0.0", T, "0.0", PI],
        ["Bo", "Ek", 7002, 56, "0.0", N, "0.0", "", "0.0", PI],
    ],
    "Microsoft Forms, anonymous and in Spanish": [
        [
            "Id",
            "Hora de inicio",
            "Hora de finalización",
            "Correo electrónico",
            "Nombre",
            *("Nombre completo", "N (1a)", "Puntos - N (1a)", "1b", "2a"),
        ],
        [1, "1/3/27 9:00:00", "1/3/27 9:10:00", "anónimo", "", "Ada Li", N, 0, T, PI],
        [2, "1/3/27 9:00:00", "1/3/27 9:20:00", "anónimo", "", "Bo Ek", N, 0, "", PI],
    ],
    "Google Forms, in German": [
        ["Zeitstempel", "Dein Name", "1a", "1a [Punktzahl]", "1a [Feedback]", "1b", "2a"],
        ["01.03.2027 09:00:00", "Ada Li", N, "-- / 2", "", T, PI],
        ["01.03.2027 09:05:00", "Bo Ek", N, "-- / 2", "", "", PI],
    ],
}


def results(marks):
    return [(row["Name"], row["Total"], row["To check"]) for row in marks.to_data()]


@pytest.mark.parametrize("system", TABLES)
def test_each_layout_gives_the_marks_of_a_clean_table(system):
    rows = [list(row) for row in TABLES[system]]
    if system.startswith("Canvas"):
        rows[2][2] = "s7002"
    marks = sheet(FIXED).grade(table(rows))
    assert results(marks) == [("Ada Li", 6, ""), ("Bo Ek", 3, "")]
    whose = "" if "Google" in system else f" from {system.split(',')[0]}"
    assert f"Columns read{whose}:" in str(marks)
    assert "not read" not in str(marks)


@pytest.mark.parametrize("system", ["Canvas", "Canvas, by order"])
@pytest.mark.parametrize("heading", ["1.0E+00", "", "Unnamed: 8"])
def test_canvas_is_read_whatever_became_of_the_headings_of_its_points(system, heading):
    header, ada, bo = map(list, TABLES[system])
    header[8:13:2], bo[2] = [heading] * 3, "s7002"
    marks = sheet(FIXED).grade(table([header, ada, bo]))
    assert results(marks) == [("Ada Li", 6, ""), ("Bo Ek", 3, "")]


@pytest.mark.parametrize(
    "title",
    ["1.0", "1,5", "Q. 1 /2.00", "1: Period (2.0 pts)", "1a points", "Question 1 Score", "1 ball"],
)
def test_points_are_never_taken_for_answers(title):
    marks = sheet(PERIODS).grade(table([["Name", title, "2a"], ["Ada", 0, 2]]))
    assert results(marks) == [("Ada", "1 + ?", "")]


def test_a_table_of_marks_is_not_taken_for_answers():
    sheet(PERIODS).grade(table([["Name", "1a", "2a"], ["Ada", 2, 2]])).save("marks.csv")
    with pytest.raises(MarkovError, match="table of marks"):
        sheet(PERIODS).grade("marks.csv")


def test_questions_that_cannot_be_told_apart_must_be_named():
    header = ["Who?", "Response 1", "Response 2", "Response 3", "Response 4"]
    answers = table([header, ["Ada", "yes", PI, N, T]])
    with pytest.raises(MarkovError, match=r"Moodle's 4 questions.*--read 1a="):
        sheet(FIXED).grade(answers)
    named = ["name=who", "1a=D", "1b=Response 4", "2a=c"]
    run = markov_exact("grade", "week.yaml", answers, *(f"--read={pair}" for pair in named))
    assert "mean is 6 of 6" in run.out
    assert "Who?, 'Response 3' as 1a" in run.out
    with pytest.raises(MarkovError, match="no column 'Respons 4'"):
        sheet(FIXED).grade(answers, read={"1a": "Respons 4"})


def test_shuffled_questions_without_labels_are_not_taken_by_their_order():
    one, two = blackboard(("A?", 2), ("B?", 2)), blackboard(("B?", 2), ("A?", 2))
    rows = [["Username", *BLACKBOARD], *(["al", *r] for r in one), *(["bo", *r] for r in two)]
    with pytest.raises(MarkovError, match="Cannot tell which part"):
        sheet(PERIODS).grade(table(rows))


def test_a_question_for_the_code_is_known_by_its_answers():
    handout = sheet(VARIED).hand_out(variants=2)
    handout.save_record()
    rows = [[str(i), copy.code, copy.answers["1a"].text()] for i, copy in enumerate(handout, 1)]
    marks = sheet(VARIED).grade(table([["ID number", "Response 1", "Response 2"], *rows]))
    assert [row["Total"] for row in marks.to_data()] == [1, 1]


@pytest.mark.parametrize(
    ("title", "given"),
    [
        ("ID", "31"),
        ("ID", "S7001"),
        ("Username", "ali"),
        ("Student", "ali"),
        ("OrgDefinedId", "#31"),
    ],
)
def test_a_student_is_known_by_every_identifier_in_the_roster(title, given):
    Path("class.csv").write_text(CANVAS_GRADEBOOK)
    handout = sheet(FIXED).hand_out("class.csv")
    handout.save_record()
    assert [copy.student for copy in handout] == ["Li, Ada", "Ek, Bo", "O'Neil, Pat"]
    assert "row 3 (Points Possible), row 7 (Canvas's test student)" in handout.notes[0]
    marks = sheet(FIXED).grade(table([[title, "1a", "1b", "2a"], [given, *RIGHT]]))
    assert results(marks)[0] == ("Li, Ada", 6, "")


def test_a_near_match_is_suggested_and_never_assumed():
    sheet(VARIED).hand_out(["Pat O'Neil", "Bo Ek"]).save_record()
    (name, total, said), *_ = results(
        sheet(VARIED).grade(table([["Name", "1a"], ["Pat ONeil", 1]]))
    )
    assert (name, total) == ("Pat ONeil", "?")
    assert "is not on the roster, but Pat O'Neil is" in said


@pytest.mark.parametrize("name", ["Total", "Sum", "Mean", "Average", "Count"])
@pytest.mark.parametrize(
    "text", ["Ada\n{}\nBo", "Name\nAda\nBo\n{}", "Name,ID\nAda,1\nBo,3\n{},4", "Name,Group\n{},2"]
)
def test_nobody_is_dropped_from_a_roster_for_a_name(name, text):
    Path("class.csv").write_text(text.format(name))
    assert name in [student.name for student in read_roster("class.csv")]


def test_only_a_row_that_sums_up_the_others_is_passed_over():
    rows = [["Ada", 2, 2], ["Mean", 2, 2], ["Sum", 1, 3], ["Total", "", ""], ["Sum", 5, 7]]
    marks = sheet(PERIODS).grade(table([["Name", "1a", "2a"], *rows]))
    assert [row["Name"] for row in marks.to_data()] == ["Ada", "Mean", "Sum"]
    assert "Skipped, as not students: row 5 (Total), row 6 (Sum)." in str(marks)


def test_a_blank_row_called_total_is_a_student_only_if_the_roster_has_one():
    sheet(VARIED).hand_out(["Ada", "Sum"]).save_record()
    rows = [["Name", "1a", "Fee"], ["Ada", "1, 0", 5], ["Sum", "", ""], ["Total", "", 9]]
    marks = sheet(VARIED).grade(table(rows))
    assert [(row["Name"], row["Row"]) for row in marks.to_data()] == [("Ada", 2), ("Sum", 3)]
    assert "Skipped, as not students: row 4 (Total)." in str(marks)


def test_blackboards_xls_is_read_as_the_text_that_it_is():
    text = Path(table(TABLES["Blackboard"], delimiter="\t")).read_text()
    Path("download.xls").write_text(text, encoding="utf-16")
    marks = sheet(FIXED).grade("download.xls")
    assert results(marks) == [("Ada Li", 6, ""), ("Bo Ek", 3, "")]
    book = '"Last Name"\t"First Name"\t"Week 1 [Total Pts: 6 Score] |8"\r\n"Li"\t"Ada"\t{}\r\n'
    Path("gc.xls").write_bytes(book.format('""').encode("utf-16"))
    marks.save_gradebook("upload.xls", into="gc.xls", column="Week 1")
    assert Path("upload.xls").read_bytes() == book.format(6).encode("utf-16")
    Path("real.xls").write_bytes(b"\xd0\xcf\x11\xe0")
    with pytest.raises(MarkovError, match=r"save it as \.xlsx"):
        sheet(FIXED).grade("real.xls")


def test_notes_tell_namesakes_apart():
    roster = table([["Name", "ID"], ["Li Wu", 101], ["Li Wu", 102], ["Bo", 103]], "class.csv")
    sheet(VARIED).hand_out(roster).save_record()
    marks = sheet(VARIED).grade(table([["ID", "1a"], [101, "1, 0"]]))
    assert "No answers from Bo; Li Wu 102." in str(marks)
    assert "Without answers: Li Wu 102; Bo." in marks.save_gradebook(
        "out.csv", into=roster, column="Week 2"
    )


@pytest.mark.parametrize("system", ["Moodle, in German", "Blackboard", "Gradescope"])
def test_the_order_of_columns_and_the_case_of_headers_do_not_matter(system):
    header, *rows = TABLES[system]
    answers = table([row[::-1] for row in ([title.upper() for title in header], *rows)])
    assert results(sheet(FIXED).grade(answers)) == [("Ada Li", 6, ""), ("Bo Ek", 3, "")]
