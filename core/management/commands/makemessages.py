from pathlib import Path

import jinja2
from django.core.management.commands import makemessages
from jinja2.ext import extract_from_ast


class BuildFile(makemessages.BuildFile):
    def preprocess(self) -> None:
        """Give xgettext each call in a Jinja template, on its own line number, as Python."""
        path = Path(self.path)
        if not self.is_templatized or "libraries" in path.parts:
            super().preprocess()
            return
        source = path.read_text(encoding="utf-8")
        lines = [""] * (source.count("\n") + 1)
        for number, name, texts in extract_from_ast(jinja2.Environment().parse(source)):
            given = [texts] if isinstance(texts, str) else texts or ()
            lines[number - 1] += f"{name}({', '.join(repr(each) for each in given if each)}); "
        Path(self.work_path).write_text("\n".join(lines), encoding="utf-8")


class Command(makemessages.Command):
    build_file_class = BuildFile
