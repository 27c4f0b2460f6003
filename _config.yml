title: Multitask learning
author: The mtlbook authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", "**/.*", "_build", "my-mtlbook"]

execute:
  execute_notebooks: force # explorers draw their frames only in this run
  timeout: 300
  stderr_output: error

parse:
  myst_enable_extensions: [dollarmath]
  myst_dmath_double_inline: false

launch_buttons: # book/_ext/repository.py fills these in when there is a public address
  binderhub_url: ""

repository:
  url: ""

html:
  extra_footer: Text and figures under CC BY 4.0, code under the MIT licence.

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
  local_extensions:
    chapters: book/_ext
    repository: book/_ext
  config:
    html_static_path: [book/_static]
    html_css_files: [mtlbook.css]
    html_js_files: [explorers.js]
    html_favicon: book/_static/icon.svg
    html_theme_options:
      navbar_persistent: []
      home_page_in_toc: true
    default_role: py:obj
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    add_module_names: false
    toc_object_entries: false
    napoleon_use_param: false # keeps "n, d, k" as one entry
    napoleon_use_rtype: false
    nb_execution_raise_on_error: true
    nb_merge_streams: true
    nb_ipywidgets_js: {} # or every page would fetch scripts from elsewhere
    nitpick_ignore_regex: [["py:class", ".*"]] # types from NumPy, whose manual is not fetched
