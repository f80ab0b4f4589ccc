"""The layouts of R, pandas, Octave, spreadsheets and LaTeX, with made-up numbers and names."""

import contextlib
import itertools
from fractions import Fraction

import openpyxl
import pytest

import markov_exact as mx
from markov_exact.formats.sequences import sequences_in
from markov_exact.sheets.rosters import read_roster
from markov_exact.sheets.students import Student

ROWS = [["1/4", "3/4"], [1, 0]]
NAMED = {
    "remarks": ",up,down,Why\nup,.25,.75,see p. 3\ndown,1,0\n",
    "remarks without a heading": ",up,down\nup,.25,.75,checked\ndown,1,0\n",
    "sums and ticks": ",up,down,Check,\nup,.25,.75,100%,✓\ndown,1,0,100%,✓\n",
    "pandas margins": ",up,down,All\nup,.25,.75,1\ndown,1,0,1\nAll,1.25,.75,2\n",
    "totals, labels above": "up,down,Total\n.25,.75,1\n1,0,1\n",
    "remarks, labels beside": "up,.25,.75,fine\ndown,1,0,good\n",
    "from and to": ",,To,\n,,up,down\nFrom,up,.25,.75\n,down,1,0\n",
    "numbered rows": '"","up","down"\n"1",0.25,0.75\n"2",1,0\n',
    "numbered, then named rows": ",state,down,up\n0,up,0.75,0.25\n1,down,0,1\n",
    "decimal commas": "Lift, week 3\nup down\nup 0,25 0,75\ndown 1 0\nSource: made up\n",
    "R, row names": "     [,1] [,2]\nup   0.25 0.75\ndown 1.00 0.00\n",
    "R, column names": "> P\n       up down\n[1,] 0.25 0.75\n[2,] 1.00 0.00\n> \n",
    "R, wrapped": "##  up\n## up 0.25\n## down 1.00\n##  down\n## up 0.75\n## down 0.00",
    "dput": "structure(c(0.25, 1, 0.75, 0), dim = c(2L, \n2L), "
    'dimnames = list(from = c("up", "down"), to = c("up", \n"down")))\n',
    "R edges": '"Var1" "Var2" "Freq"\n"1" "up" "up" 0.25\n"3" "up" "down" 0.75\n"2" "down" "up" 1',
    "printed edges": "   from    to  prob\n0    up    up  0.25\n1    up  down  0.75\n"
    "2  down    up  1.00\n",
    "edges with a total": "from,to,p\nup,up,.25\nup,down,.75\ndown,up,1\nTotal,,2\n",
    "edges, blank for as above": "from,to,p\nup,up,.25\n,down,.75\ndown,up,1\n",
    "repeating decimals": ",up,down\nup,0.24\\overline{9},0.74\\overline{9}\ndown,1,\n",
    "pandas stack": ",,0\nup,up,0.25\nup,down,0.75\ndown,up,1.0\ndown,down,0.0\n",
    "edges with remarks": "from,to,p,Why\nup,up,.25,see p. 3\nup,down,.75,\ndown,up,1,stuck\n",
    "code fence": "```csv\n,up,down\nup,.25,.75\ndown,1,0\n```\n",
    "bordermatrix": r"$P = \bordermatrix{& up & down \cr up & \frac14 & 3/4 \cr down & 1 & 0}$",
    "blockarray": r"\begin{blockarray}{ccc} \text{up} & \text{down} \\ \begin{block}{(cc)c}"
    r" 0{,}25 & 0{,}75 & \text{up} \\ 1 & 0 & \text{down} \\ \end{block} \end{blockarray}",
    "tabular": r"\begin{tabular}{l|rr} \toprule & \multicolumn{2}{c}{To} \\ From & \textbf{up}"
    " & down \\\\ % made up\n"
    r"\midrule up & $\frac14$ & 75\% \\ down & 1 & -- \\ \bottomrule \end{tabular}",
    "nested arrays": r"\begin{array}{cc} & \begin{array}{cc} up & down \end{array} \\"
    r"\begin{array}{c} up \\ down \end{array} & \begin{pmatrix} .25 & .75 \\ 1 & 0 \end{pmatrix}"
    r"\end{array}",
}
UNNAMED = {
    "decimal commas": "0,25 0,75\n1 0\n",
    "percentages": "25,0 % 75,0 %\n100 % 0 %\n",
    "a title in words": "Lift in week 3\n.25 .75\n1 0\n",
    "a semicolon in the title": "Exercise 2; part b\n\n1/4,3/4\n1,0\n",
    "a comma in the title": "Lift, week 3\n1/4;3/4\n1;\n",
    "a title of two words": "Transition matrix\n.25 .75\n1 0\n",
    "pandas without its index": "0,1\n0.25,0.75\n1.0,0.0\n",
    "Octave": ">> P\nP =\n\n Column 1:\n\n 0.2500\n 1.0000\n\n Column 2:\n\n 0.7500\n 0\n\n>> ",
    "LaTeX with an empty cell": r"\begin{bmatrix} 0{,}25 & 0{,}75 \\[2pt] 1 & \\ \end{bmatrix}",
    "MATLAB code": "P = 1/4*[1 3 % up\n 4 0]; % made up\n",
    "R code": "P <- matrix(c(1/4, 3/4,\n  1, 0), nrow = 2, byrow = TRUE)",
    "R code by columns": "matrix(c(.25, 1, .75, 0), 2, 2)",
    "a document": "\\begin{document}\nWeek 3.\n\\[ P = \\frac14 \\begin{bmatrix} 1 & 3 \\\\ 4 & 0"
    "\\end{bmatrix}. \\]\n\\end{document}",
}


@pytest.mark.parametrize("content", NAMED.values(), ids=NAMED)
def test_named(load, content):
    assert load(content, "txt") == mx.MarkovChain(ROWS, ["up", "down"])


@pytest.mark.parametrize("content", UNNAMED.values(), ids=UNNAMED)
def test_unnamed(load, content):
    assert load(content, "txt") == mx.MarkovChain(ROWS)


def test_other_printouts(load):
    thirds = load("[0.333333333333333 0.666666666666667;1 0]", "txt")
    assert thirds == mx.MarkovChain([["1/3", "2/3"], [1, 0]])
    sparse = load("S =\n\n  (1, 1) -> 0.25\n  (2, 1) -> 1\n  (1, 2) -> 0.75\n", "txt")
    assert sparse == mx.MarkovChain(ROWS, [1, 2])
    assert load("1 - p  p\n1  0", "txt") == mx.MarkovChain([["1 - p", "p"], [1, 0]])


def test_counts_lose_only_their_totals(load):
    chain = load(",up,down,n\nup,1,3,4\ndown,2,0,2\n", normalize=True)
    assert chain == mx.MarkovChain(ROWS, ["up", "down"])
    blanks = load(",1,2\n3,,1\n5,5,\n", normalize=True)
    assert blanks == mx.MarkovChain([[0, "1/3", "2/3"], ["3/4", 0, "1/4"], ["1/2", "1/2", 0]])
    for last in ("1", "alpha"):
        with pytest.raises(mx.MarkovError, match="cell D1: There is no row for the state 'n'"):
            load(f",up,down,n\nup,1,3,{last}\ndown,2,0,{last}\n", normalize=True)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("1,0\n.5,.5\n.2,.8", "labels above or as a matrix that lacks a column.*A1 to B1"),
        (",a,b\na,01/02/27,.5\nb,1,0", "cell B2: Found the date 01/02/27"),
        ("2-Jan,2-Jan\n1,0", "cell A1: Found the date 2-Jan"),
        ("1,0\n.5,46024", "cell B2: Found 46024, the number of a date"),
        (',a,b\na,"1,000",0\nb,1,0', "cell B2: '1,000' could mean"),
        (",a,b\na,.5,.5,7\nb,1,0", "cell D2: Found '7' in a column without a heading"),
        (",a,b,n\na,.5,.5,7\nb,1,0,9", "cell D1"),
        (",a,b,Reward\na,.5,.5,1\nb,1,0,1", "cell D1: .*'Reward'"),
        ("from,to\n1,2,1\n2,1,1", "cell C1: This column of numbers has no heading"),
        ("from,to\nsun,rain\nrain,Sun", "both 'sun' and 'Sun'"),
        ("Q =\n 1.0e+06 *\n -2.0000 2.0000\n 0.0000 -0.0000", "line 4: .* rounded to 0.0000"),
        ("from,to,chance\na,b,p\na,a,1-p\nb,a,q\nb,b,1-q", "cell C1: .*no column 'chance'"),
        ("from,to,p,rewrad\na,b,1,win\nb,a,1,loss", "did you mean 'reward'"),
        ("from,to,intensity\na,b,arrival\nb,a,service", "no column 'intensity'"),
        ("from,to,p,acton\na,b,1,go\nb,a,1,stay", "did you mean 'action'"),
        (";a;b\na;-1.500;1.500\nb;0,5;-0,5", "cell B2: .*'-1500' or '-1,500'"),
        ("from,to,p\n,a,1\na,a,1", "cell A2: This is empty"),
        ("from,action,to,p\na,go,b,1\nb,,a,1", "cell B3: This is empty"),
        ("matrix(c(-1, 1, 1, -1), 2) / 2", "R code"),
        (r"\lambda \bordermatrix{& a & b \cr a & -1 & 1 \cr b & 2 & -2}", "lambda beside"),
        (r"\begin{matrix} 1 \end{matrix} \begin{matrix} 1 \end{matrix}", "several matrices"),
    ],
)
def test_doubt_is_named(load, content, words):
    with pytest.raises(mx.MarkovError, match=words):
        load(content, "txt")


def test_no_layout_of_a_small_chain_is_misread(load):
    """Zeros, ones and numbered states are the easiest to take for one another."""
    rows = [["1", "0"], ["0", "1"], ["0.25", "0.75"]]
    read = 0
    for P, names, above, beside, zero, comma in itertools.product(
        itertools.product(rows, repeat=2),
        [("up", "down"), "ab", "01", "12", "10"],
        [0, 1],
        [0, 1],
        ["0", ""],
        ", ",
    ):
        if (comma == " " and not zero) or not (above or beside or names == "01"):
            continue
        lines = [[""] * beside + [*names]] * above
        for name, row in zip(names, P, strict=True):
            lines.append([name] * beside + [zero if x == "0" else x for x in row])
        with contextlib.suppress(mx.errors.FileError):
            chain = load("\n".join(map(comma.join, lines)))
            assert chain == mx.MarkovChain([[*map(Fraction, r)] for r in P], [*names]), lines
            read += 1
    assert read > 300  # of 351


def test_a_formula_without_a_saved_value(tmp_path):
    workbook, path = openpyxl.Workbook(), tmp_path / "made.xlsx"
    for row in (
        [None, "up", "down", "Check"],
        ["up", 0.25, "=1-B2", "=SUM(B2:C2)"],
        ["down", 1, None, "=SUM(B3:C3)"],
    ):
        workbook.active.append(row)
    workbook.active["C3"].number_format = "0%"
    workbook.save(path)
    with pytest.raises(mx.MarkovError, match="cell C2: The formula =1-B2 has no saved value"):
        mx.load(path)
    workbook.active["C2"] = 0.75
    workbook.save(path)
    assert mx.load(path) == mx.MarkovChain(ROWS, ["up", "down"])


@pytest.mark.parametrize(
    "content",
    [
        '"","Name","ID","Email"\n"1","Al Roy",1e+05,NA\n"2","Li, Wei",1002,NA\n',
        '"Name" "ID"\n"1" "Al Roy" 1e+05\n"2" "Li, Wei" 1002\n',
        '"ID"\t"Name"\n"2"\t1e+05\t"Al Roy"\n"1"\t1002\t"Li, Wei"\n',
        "     Name     ID Email\n1  Al Roy 100000  <NA>\n2 Li, Wei   1002  <NA>\n",
        ";Name;ID\n0;Al Roy;100000,0\n1;Li, Wei;1002,0\n",
    ],
)
def test_rosters(saved, content):
    assert read_roster(saved(content)) == [Student("Al Roy", "100000"), Student("Li, Wei", "1002")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Name ID\nAl Roy 1001\n", "row 1: Only spaces"),
        ("Name,ID\nAl Roy,1001\nLi, Wei,1002\n", "row 3: This has more cells"),
    ],
)
def test_rosters_whose_columns_are_in_doubt(saved, content, words):
    with pytest.raises(mx.MarkovError, match=words):
        read_roster(saved(content))


@pytest.mark.parametrize(
    "content",
    [
        '"","x"\n"1","up"\n"2","down"\n"3","up"\n',
        '"lift"\n"1" "up"\n"2" "down"\n"3" "up"\n',
        '[1] "up" "down"\n[3] "up"\n',
        "# made up\nThe lift,,\nup,down,up\n",
    ],
)
def test_sequences(saved, content):
    assert sequences_in(saved(content)) == ["up", "down", "up"]


def test_records_and_missing_values_are_no_states(saved):
    with pytest.raises(mx.MarkovError, match="headings day, lift"):
        sequences_in(saved("day,lift\n1,up\n2,down\n"))
    assert sequences_in(saved("up,NA,up")) == ["up", "", "up"]
    assert sequences_in(saved("EU,NA,EU"), states=["EU", "NA"]) == ["EU", "NA", "EU"]


@pytest.mark.parametrize(
    "body",
    [
        "  -2.0005   2.0005\n   0.0030  -0.0030",
        " Column 1:\n\n  -2.0005\n   0.0030\n\n Column 2:\n\n   2.0005\n  -0.0030",
        "   (1,1)  -2.0005\n   (2,1)   0.0030\n   (1,2)   2.0005\n   (2,2)  -0.0030",
    ],
    ids=["full", "in bands", "sparse"],
)
@pytest.mark.parametrize(
    ("power", "up", "down"), [("+03", "2000.5", 3), ("-04", "2.0005e-4", 3e-7)]
)
def test_a_common_factor_is_multiplied_in(load, body, power, up, down):
    chain = load(f"Q =\n\n   1.0e{power} *\n\n{body}\n", "txt")
    assert chain == mx.ContinuousTimeChain([[0, up], [down, 0]], chain.states)


def test_merged_cells_in_an_edge_list(load, tmp_path):
    workbook = openpyxl.Workbook()
    rows = ["from action to p", "a go a .5", "a go b .5", "a wait a 1", "b go a 1"]
    for row in rows:
        workbook.active.append(row.split())
    for cells in ("A2:A4", "B2:B3"):
        workbook.active.merge_cells(cells)
    workbook.save(tmp_path / "merged.xlsx")
    in_full = load("\n".join(rows).replace(" ", ","), discount=0)
    assert mx.load(tmp_path / "merged.xlsx", discount=0) == in_full
    links = {"home": ["news", "shop"], "news": ["shop"], "shop": ["home"]}
    assert load("from,to\nhome,news\n,shop\nnews,shop\nshop,home\nMade up,") == mx.WebGraph(links)


@pytest.mark.parametrize(
    ("content", "rates"),
    [
        (r"Q = 3 \begin{pmatrix} -1 & 1 \\ 2 & -2 \end{pmatrix}", [[0, 3], [6, 0]]),
        (r"\lambda \begin{bmatrix} -1 & 1 \\[2pt] & \\ \end{bmatrix}", [[0, "lambda"], [0, 0]]),
        ("Q = 3*[-1 1; 2 -2];", [[0, 3], [6, 0]]),
        ("-1,5;1,5\n2,250;-2,250", [[0, "3/2"], ["9/4", 0]]),
        (",,0\n1,-2,1\n,1,-1", [[0, 0, 0], [1, 0, 1], [0, 1, 0]]),
    ],
)
def test_a_generator_is_known_in_every_layout(load, content, rates):
    assert load(content, "txt") == mx.ContinuousTimeChain(rates)


@pytest.mark.parametrize("date", ["01-févr", "12-avr", "02-ene", "ene-15", "03-kwi", "1月2日"])
def test_a_date_in_any_language_is_no_formula(load, date):
    with pytest.raises(mx.MarkovError, match="cell C2: Found the date"):
        load(f"from;to;rate\na;b;{date}\nb;a;1")


def test_a_symbol_may_start_like_a_month(load):
    assert load("1 - decay,decay\n0,1") == mx.MarkovChain([["1 - decay", "decay"], [0, 1]])


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("MATH 301, Fall 2027\n\nName;ID\nLi, Ada;001\nEk, Bo;002", ["Li, Ada", "Ek, Bo"]),
        (
            'Student,ID\n  Points Possible,\n"Li, Ada",11\n"Student, Bo",12',
            ["Li, Ada", "Student, Bo"],
        ),
        ("Name,Surname\nAda,Li\nAda,Ek\nBo Ek,Ek\nTotal,3", ["Ada Li", "Ada Ek", "Bo Ek"]),
        ("Ada Li\nBo O'Neil\nTotal: 2", ["Ada Li", "Bo O'Neil"]),
    ],
)
def test_a_roster_has_its_students_and_no_others(saved, content, names):
    assert [student.name for student in read_roster(saved(content))] == names


def test_a_misspelt_header_of_a_roster_is_not_ignored(saved):
    with pytest.raises(mx.MarkovError, match=r"cell A1: .*did you mean 'Name'"):
        read_roster(saved("Nmae,Email\nAda,a@example.org"))
