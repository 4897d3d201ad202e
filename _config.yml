title: Imbalanced classification
author: the book's contributors
copyright: ""

# Both are needed: the second alone would execute notebooks found in .venv.
exclude_patterns: [".*", "**/.ipynb_checkpoints", README.md, tests, build]
only_build_toc_files: true

execute:
  execute_notebooks: force  # a cache would go stale when the package changes
  raise_on_error: true
  stderr_output: error
  timeout: 600

html:
  favicon: book/_static/favicon.svg
  use_multitoc_numbering: true

sphinx:
  extra_extensions:
    - sphinx-mathjax-offline
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
  local_extensions:
    book_site: book/_ext
  recursive_update: true
  config:
    myst_heading_anchors: 3
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_show_copyright: false
    html_theme_options:
      navbar_persistent: []  # otherwise the menu button does nothing on phones
      footer_content_items: []
    # The API page
    add_module_names: false
    default_role: literal
    toc_object_entries_show_parents: hide
    autodoc_default_options: {members: true, member-order: bysource}
    autodoc_typehints: none
    napoleon_attr_annotations: false
    napoleon_use_param: false
    napoleon_use_rtype: false
