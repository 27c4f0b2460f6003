"""Print the package's real code in a chapter."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any

from IPython.display import display


def show_source(function: Callable[..., Any]) -> None:
    """Show a function's source, with its docstring cut to the first line."""
    try:
        source = textwrap.dedent(inspect.getsource(function))
    except (TypeError, OSError):
        raise ValueError(f"Pass a function written in Python; got {function!r}.") from None
    lines = source.splitlines()
    node = ast.parse(source).body[0]
    if isinstance(node, ast.FunctionDef | ast.ClassDef) and (text := ast.get_docstring(node)):
        doc = node.body[0]
        summary = f'{" " * doc.col_offset}"""{text.splitlines()[0]}"""'
        lines[doc.lineno - 1 : doc.end_lineno] = [summary]
    code = "\n".join(lines)
    fence = "```" + max(re.findall("`{3,}", code), default="")  # longer than any inside
    display({"text/markdown": f"{fence}python\n{code}\n{fence}", "text/plain": code}, raw=True)
