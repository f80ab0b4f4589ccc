"""From blocks to text, LaTeX, Markdown, HTML and PDF. Nothing here knows of Markov chains."""
