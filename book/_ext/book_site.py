"""The settings of the site that `_config.yml` cannot express."""

import os
import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


def link_to_repository(app: Sphinx, config: Config) -> None:
    """Add Binder and repository buttons, if the environment names a repository."""
    repository = os.environ.get("GITHUB_REPOSITORY")
    if not repository:
        return
    config.html_theme_options.update(
        repository_url=f"https://github.com/{repository}",
        repository_branch=os.environ.get("GITHUB_REF_NAME") or "HEAD",
        use_repository_button=True,
        launch_buttons={
            "binderhub_url": "https://mybinder.org",
            "notebook_interface": "jupyterlab",
        },
    )


def drop_markers(app: Sphinx, doctree: nodes.document) -> None:
    """Remove the comments that tie prose to code, or the search would index them."""
    for raw in doctree.findall(nodes.raw):
        raw[:] = [nodes.Text(COMMENT.sub("", raw.astext()))]


def skip_tuple_fields(
    app: Sphinx, what: str, name: str, member: Any, *_: Any
) -> bool | None:
    """Leave out the fields of named tuples, which their class describes."""
    return (member.__doc__ or "").startswith("Alias for field number") or None


def setup(app: Sphinx) -> dict[str, bool]:
    os.environ["TQDM_DISABLE"] = "1"  # kernels inherit it: no progress bars in pages
    app.connect("config-inited", link_to_repository)
    app.connect("doctree-read", drop_markers)
    app.connect("autodoc-skip-member", skip_tuple_fields)
    return {"parallel_read_safe": True}
