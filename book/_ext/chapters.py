"""Sphinx extension that dresses the chapters, whose Markdown must also suit plain Jupyter.

It styles cells by tag, links mentions such as "Theorem 4.5", and has explorers draw their frames.
"""

import json
import os
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from mtlbook.teaching.figures import SITE_VARIABLE

STYLED = {"objectives", "theorem", "proof", "caption", "exercise", "hint", "solution"}
KINDS = "Definition|Lemma|Theorem|Corollary|Proposition|Algorithm|Figure|Explorer|Exercise"
# The paper's numbers overlap with the book's, so they always follow the word "paper's".
MENTION = re.compile(rf"(?<!paper['’]s )\b({KINDS}) (\d+)\.(\d+)")


def anchor(mention: re.Match[str]) -> str:
    """Return the id of the cell that a mention names."""
    return "-".join(mention.groups()).lower()


def style_cells(app: Sphinx, docname: str, source: list[str]) -> None:
    """Wrap each tagged Markdown cell in an element that the style sheet and links can find."""
    if not docname.startswith("notebooks/"):
        return
    notebook = json.loads(source[0])
    for cell in notebook["cells"]:
        tags, text = cell["metadata"].get("tags", []), "".join(cell["source"])
        if "quiz" in tags:
            tags.append("remove-input")
        if "hide-input" in tags:  # its first line is a comment that names it
            prompt = f"Code: {text.splitlines()[0].lstrip('# ')}"
            cell["metadata"]["mystnb"] = {"code_prompt_show": prompt, "code_prompt_hide": prompt}
        for tag in STYLED.intersection(tags):
            title = MENTION.match(text.lstrip("> *"))
            identity = f' id="{anchor(title)}"' if title else ""
            cell["source"] = f'<div class="mtl-{tag}"{identity}>\n\n{text}\n\n</div>'
    source[0] = json.dumps(notebook)


def link_mentions(app: Sphinx, doctree: Any, docname: str) -> None:
    """Turn each mention of a numbered item into a link to it."""
    chapters = {
        int(Path(name).name[:2]): name
        for name in app.env.found_docs
        if name.startswith("notebooks/")
    }
    for text in list(doctree.findall(nodes.Text)):
        if not isinstance(text.parent, nodes.paragraph):  # leaves out titles, code and links
            continue
        parts, done = [], 0
        for mention in MENTION.finditer(text):
            page = app.builder.get_relative_uri(docname, chapters[int(mention[2])])
            uri = f"{page}#{anchor(mention)}"
            parts.append(nodes.Text(text[done : mention.start()]))
            parts.append(nodes.reference("", mention[0], refuri=uri, internal=True))
            done = mention.end()
        if parts:
            text.parent.replace(text, [*parts, nodes.Text(text[done:])])


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Remove the scripts for Thebe, which the book does not use and which throw on load."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename}{script.attributes.get('body')}".lower()
    ]


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    os.environ.update({SITE_VARIABLE: "1", "TQDM_DISABLE": "1"})  # the kernels inherit these
    app.connect("source-read", style_cells)
    app.connect("doctree-resolved", link_mentions)
    app.connect("html-page-context", drop_thebe, priority=900)
    return {"parallel_read_safe": True}
