# %% [markdown]
# # A full week
#
# From one problem sheet to a different copy for each student, and from their answers to marks,
# feedback and a summary. The class and its answers are made up. The commands `markov-exact sheet`
# and `markov-exact grade` do the same without Python.

# %%
import csv
import shutil
import tempfile
from pathlib import Path

from showing import MODELS, show

import markov_exact as mx

# The record of who got what is written beside the sheet, so we work on a copy.
folder = Path(tempfile.mkdtemp(prefix="markov-exact-week-"))
sheet = mx.load_sheet(shutil.copy(MODELS / "week_sheet.yaml", folder / "week4.yaml"))

# %% [markdown]
# ## Monday: hand out
#
# Each student's numbers are small, and chosen so that the usual mistakes give a wrong answer. With
# TeX installed, end the name in `.pdf` in place of `.html`.

# %%
handout = sheet.hand_out(["Ana", "Ben", "Chloé", "Dev", "Emi", "Femi"], seed=7)
handout.save(folder / "week4.html")
show("Ana's sheet", handout[0].document("sheet"))
show("Her key", handout[0].document("key"))

# %% [markdown]
# ## Thursday: the answers come in
#
# We start from the right answers, and then spoil some. Ben transposes his fundamental matrix and
# adds up its rows correctly. Chloé rounds. Dev answers in words, and Emi's spreadsheet turns a
# fraction into a date. Femi hands in nothing.

# %%
typed = {
    copy.student: {label: str(answer.value.tolist()) for label, answer in copy.answers.items()}
    for copy in handout
    if copy.student != "Femi"
}
N = handout[1].answers["2a"].value.T
typed["Ben"]["2a"] = str(N.tolist())
typed["Ben"]["2b"] = f"{sum(N[0, :])}, {sum(N[1, :])}"
typed["Chloé"]["3a"] = ", ".join(f"{x:.2f}" for x in handout[2].answers["3a"].to_numpy())
typed["Dev"]["1a"] = "mostly at the station"
typed["Emi"]["2b"] = "02-Mar"

with (folder / "answers.csv").open("w", newline="", encoding="utf-8") as file:
    table = csv.DictWriter(file, ["Name", *handout[0].answers])
    table.writeheader()
    table.writerows({"Name": name, **answers} for name, answers in typed.items())

# %% [markdown]
# ## Friday: mark
#
# Ben loses the points for his matrix, and keeps those for the part that follows from it. What
# cannot be read is a `?` for the teacher, never a 0.

# %%
marks = sheet.grade(folder / "answers.csv")
totals = {row["Name"]: row["Total"] for row in marks.to_data()}
show("The totals", totals)
show("The class", marks)
show("Ben's feedback", marks.feedback()["Ben"])

# %%
marks.save(folder / "marks.xlsx")
marks.save_feedback(folder / "feedback.html")
handout.save(folder / "week4.xml")  # the same variants as a Moodle quiz
show("All the files are in", str(folder))
