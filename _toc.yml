format: jb-book
root: book/en/index
parts:
  - caption: "Part 1: Foundations"
    chapters:
      - glob: book/en/0[1-3]-*
      - file: book/en/test-1
  - caption: "Part 2: The Transformer"
    chapters:
      - glob: book/en/0[4-6]-*
      - file: book/en/test-2
  - caption: "Part 3: Training"
    chapters:
      - glob: book/en/0[7-8]-*
      - file: book/en/test-3
  - caption: "Part 4: Real models"
    chapters:
      - glob: book/en/09-*
      - glob: book/en/1[01]-*
      - file: book/en/test-4
  - caption: "Part 5: Make your own"
    chapters:
      - glob: book/en/1[2-9]-*
      - file: book/en/test-5
  - caption: Using the book
    chapters:
      - file: book/en/routes
      - file: book/en/review
      - file: book/en/progress
      - file: book/en/assignment
      - file: book/en/teachers
      - file: book/en/assign
  - caption: Reference
    chapters:
      - file: book/en/glossary
      - file: book/en/notation
      - file: book/en/sources
      - file: book/en/reference
