"""Sphinx extension that adds the Binder and source buttons, if the book has a public address.

The address is ``MTLBOOK_REPOSITORY``, or else the git remote ``origin``. The branch is
``MTLBOOK_BRANCH``, or else ``main``.
"""

import os
import re
import subprocess
from typing import Any

_ADDRESS = re.compile(
    r"(?:\w+://)?(?:[^/]*@)?(github\.com|gitlab\.com)[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?"
)


def public_address(remote: str) -> str | None:
    """Return the web address of a GitHub or GitLab remote, without any credentials in it."""
    found = _ADDRESS.fullmatch(remote.strip())
    return f"https://{found[1]}/{found[2]}" if found else None


def add_buttons(app: Any, config: Any) -> None:
    """Fill in the theme's options."""
    if setting := os.environ.get("MTLBOOK_REPOSITORY"):
        address = public_address(setting)
        if address is None:
            raise ValueError("MTLBOOK_REPOSITORY must look like https://github.com/OWNER/NAME.")
    else:
        command = ["git", "config", "--get", "remote.origin.url"]
        remote = subprocess.run(command, cwd=app.srcdir, capture_output=True, text=True)
        address = public_address(remote.stdout)
    if address:
        config.html_theme_options.update(
            repository_url=address,
            repository_branch=os.environ.get("MTLBOOK_BRANCH", "main"),
            use_repository_button=True,
            launch_buttons={
                "binderhub_url": "https://mybinder.org",
                "notebook_interface": "jupyterlab",
            },
        )


def setup(app: Any) -> dict[str, bool]:
    """Register the extension."""
    app.connect("config-inited", add_buttons)
    return {"parallel_read_safe": True}
