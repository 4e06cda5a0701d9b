"""What programs and people put for "no value", in lower case."""

EMPTY = frozenset({"", "?", "\u200b"})
# Written by programs, and never a name that a person gives to a class.
NOT_A_CLASS = frozenset({"nan", "<na>", "#n/a", "\\n"})
# Blank among categories, unless the column has other blanks that they could differ from.
NOT_A_CATEGORY = NOT_A_CLASS | {"n/a", "null"}
NOT_AVAILABLE = NOT_A_CATEGORY | {"na"}
IN_WORDS = frozenset({"none", "nil", "missing", "unknown"})
NOT_A_NUMBER = (NOT_AVAILABLE | IN_WORDS) | {
    *("-", "--", "\u2013", "\u2014", ".", "n.a.", "nat"),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
}


def could_be_blank(text: str) -> bool:
    key = text.strip().casefold()
    return key in EMPTY or key in NOT_A_NUMBER
