"""Settings as the command line spells them."""

import logging
import re

from weka_ebal.errors import Message, Setting

_FLAGS = {"target": "class", "jars": "jar", "everything": "all"}


def flag(setting: Setting) -> str:
    name = f"--{_FLAGS.get(setting.name, setting.name).replace('_', '-')}"
    if setting.value is ... or setting.value is True:
        return name
    value = str(setting.value)
    return (
        f"{name} {value}"
        if re.fullmatch(r"[a-z0-9_.,][a-z0-9_.,+-]*", value)
        else f"{name} '{value}'"
    )


def worded(message: Message) -> str:
    return message.worded(flag)


class WordedLog(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return worded(record.msg) if isinstance(record.msg, Message) else super().format(record)
