"""What a user can say about a file when its contents leave doubt."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hints:
    """
    Parameters
    ----------
    target
        The class column. The default is the last.
    ignore, nominal, numeric
        Columns not to learn from, to read as categories, and to read as numbers.
    blank
        Texts that mean "no value", besides `?` and an empty cell.
    dates
        "dmy" or "mdy", for dates such as 01/02/2024.
    decimal
        "." or ",", for numbers such as 1,234.
    header
        The line or row of the column names; 0 if there is none.
    sheet
        The worksheet of a workbook.
    """

    target: str | None = None
    ignore: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    blank: tuple[str, ...] = ()
    dates: str | None = None
    decimal: str | None = None
    header: int | None = None
    sheet: str | None = None
