"""The settings of the site that `_config.yml` cannot express."""

import os

from sphinx.application import Sphinx


def setup(app: Sphinx) -> dict[str, bool]:
    os.environ["TQDM_DISABLE"] = "1"  # kernels inherit it: no progress bars in pages
    return {"parallel_read_safe": True}
