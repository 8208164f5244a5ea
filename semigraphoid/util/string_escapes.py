"""Detects a LaTeX command whose backslash Python has read as an escape, as in a non-raw string."""

import re

from semigraphoid.core.errors import InputError

_LETTER_BY_CONTROL_CHARACTER = dict(zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True))
# Tabs and line breaks are also layout, so they count only before the rest of a known command.
# A tab that indents a word such as "op" or "extra" is layout.
_ESCAPED_COMMAND_PATTERN = r"""(?x)
    (?: [\a\x08][a-z]+ | \f(?:rac|orall) | \v(?:ar[a-z]+|ert|ee|dash|ec) | \t(?:heta|ilde|imes)
      | (?<![\n\t]) \t(?:au|ext[a-z]*|op|o(?=[ ]+[\w\\])) | \r(?:ho|ightarrow|angle|ight)
      | (?:(?<=[|⊥>*+~-])|(?<=[|⊥,>({*+~-][ ])) \n(?:u|eg|ot|mid|perp|eq)
    ) (?![^\W_])
"""
# Here a line break is usual in a text of several lines, so it counts only if it is the only one.
_SOLE_LINE_BREAK_PATTERN = r"(?:[^\n]*[,({])?(\n(?:u|eg|ot|mid|perp|eq))(?![^\W_])[^\n]*"


def reject_escaped_commands(text: str) -> None:
    r"""Raise `InputError` if `text` has what remains of a command such as `\theta` or `\bot`."""
    if text.isprintable():
        return
    remainders = re.findall(_ESCAPED_COMMAND_PATTERN, text)
    if match := re.fullmatch(_SOLE_LINE_BREAK_PATTERN, text):
        remainders.append(match[1])
    if remainders:
        escape = "\\" + _LETTER_BY_CONTROL_CHARACTER[remainders[0][0]]
        command = escape + remainders[0][1:]
        raise InputError(
            f"Python has read the {escape} of {command} as a control character. Write a raw "
            f'string, as in r"{command}". If the character is layout, put a space after it.'
        )
