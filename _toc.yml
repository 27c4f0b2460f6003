format: jb-book
root: book/welcome
parts:
  - caption: Learning with shared features
    chapters:
      - file: notebooks/00_tour
      - file: notebooks/01_learning_from_examples
      - file: notebooks/02_multitask_model
      - file: notebooks/03_margins_and_boosting
      - file: notebooks/04_simultaneous_boosting
  - caption: Reference
    chapters:
      - file: book/notation
      - file: book/glossary
      - file: book/departures
      - file: book/references
      - file: book/api
      - file: book/performance
      - file: book/contributing
