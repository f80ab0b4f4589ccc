"""Colours from Okabe and Ito's colour-blind-safe set. No meaning rests on colour alone."""

INK = "#1a1a1a"
GREY = "#666666"
LIGHT_GREY = "#b5b5b5"
BLUE = "#0072b2"
PALE_BLUE = "#cfe6f5"
PALER_BLUE = "#eaf4fb"
PALE_GREY = "#eeeeee"
WHITE = "#ffffff"
ORANGE = "#d55e00"

# Neighbours differ in lightness, and each has its own dashes, marker and hatching.
COLOURS = (BLUE, "#e69f00", INK, "#56b4e9", ORANGE, "#009e73", "#cc79a7", "#999999")
DASHES = (
    "-", (0, (5, 2)), (0, (1, 1.5)), (0, (6, 2, 1, 2)),
    (0, (2.5, 1.5)), (0, (10, 2)), (0, (5, 1.5, 1, 1.5, 1, 1.5)), (0, (1, 3)),
)  # fmt: skip
MARKERS = "os^DvPX*"
HATCHES = ("", "///", "", "...", "xxx", "\\\\\\", "---", "ooo")

# Backgrounds for text.
TINTS = (PALE_BLUE, "#f5c766", PALE_GREY, "#8ed6c2", "#e8b9d3", "#f7f0a0", "#9cc4e4")
TINT_HATCHES = ("", "", "//", "..", "\\\\", "xx", "--", "oo")
