# For Zensical, which builds the manual.
site_name: stressdsl
site_description: Which stress patterns are easy to learn, and how many languages should have each?
use_directory_urls: false  # so that the built pages also open from a folder
exclude_docs: |
  *.py
  __pycache__/

theme:
  name: material
  font: false  # the pages fetch nothing
  features: [navigation.sections, navigation.footer, content.code.copy, search.highlight]
extra_css: [manual.css]

plugins: [search]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

nav:
  - Home: index.md
  - Tutorials: [tutorial.md, lexicon-tutorial.md]
  - How-to guides:
      - how-to/fit-a-lexicon.md
      - how-to/compare-theories.md
      - how-to/other-tools.md
      - how-to/paper-tableau.md
      - how-to/jupyter.md
      - how-to/cluster.md
  - Concepts: [concepts/grammars.md, concepts/learning.md, concepts/prediction.md, serial.md]
  - Reference:
      - language.md
      - words.md
      - settings.md
      - commands.md
      - library.md
      - repl.md
      - editors.md
      - analysis.md
      - fitting.md
      - simulating.md
      - results.md
      - statistics.md
      - formats.md
      - claims.md
      - api.md
  - Evidence: [validation.md, replication.md, world.md, performance.md]
  - glossary.md
  - bibliography.md
  - architecture.md
