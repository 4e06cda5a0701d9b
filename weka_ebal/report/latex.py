"""Tables to paste into a paper. They need the booktabs package."""

from collections.abc import Mapping, Sequence

from weka_ebal.report.rendering import latex_text
from weka_ebal.report.scoreboard import Score, Scoreboard

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
\newsavebox\tablebox
% Shrinks a table that is wider or taller than the page.
\newcommand\fitted[1]{\sbox\tablebox{#1}%
  \ifdim\wd\tablebox>\linewidth\sbox\tablebox{\resizebox{\linewidth}{!}{\usebox\tablebox}}\fi
  \ifdim\ht\tablebox>0.45\textheight
    \sbox\tablebox{\resizebox*{!}{0.9\textheight}{\usebox\tablebox}}\fi
  \usebox\tablebox}
\begin{document}
"""


def score_table(board: Scoreboard) -> str:
    body = {name: [_score(score) for score in row] for name, row in board.rows.items()}
    return tabular("Dataset", board.results.methods, body, board.footer)


def tabular(corner: str, columns: Sequence[str], *sections: Mapping[str, Sequence[str]]) -> str:
    """Row and column names are escaped here; cells are LaTeX already."""
    lines = [f"\\begin{{tabular}}{{l{'r' * len(columns)}}}", r"\toprule"]
    lines.append(_row(corner, [latex_text(column) for column in columns]))
    for section in filter(None, sections):
        lines += [r"\midrule", *(_row(name, cells) for name, cells in section.items())]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def document(captions: Mapping[str, str]) -> str:
    """A page for each table file, under its caption."""
    tables = (
        f"\\begin{{table}}[p]\\centering\\caption{{{latex_text(caption)}}}\\medskip\n"
        f"\\fitted{{\\input{{{name}}}}}\\end{{table}}\n"
        for name, caption in captions.items()
    )
    return _PREAMBLE + "".join(tables) + "\\end{document}\n"


def _row(name: str, cells: Sequence[str]) -> str:
    return " & ".join([latex_text(name), *cells]) + r" \\"


def _score(score: Score) -> str:
    if not score.mean:
        return f"\\emph{{{score.note}}}"
    mean = f"\\textbf{{{score.mean}}}" if score.is_best else score.mean
    return f"{mean} {{\\footnotesize$\\pm${score.spread}}}" if score.spread else mean
