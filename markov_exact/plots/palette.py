"""Colours from Okabe and Ito's colour-blind-safe set. No meaning rests on colour alone."""

INK = "#1a1a1a"
GREY = "#666666"
BLUE = "#0072b2"
PALE_BLUE = "#cfe6f5"
PALER_BLUE = "#eaf4fb"
PALE_GREY = "#eeeeee"
WHITE = "#ffffff"
