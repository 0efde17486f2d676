"""Exams to hand out, with their keys, shuffled versions and lists of changes.

`layout` and `changes` turn a bank into a `Document`. Each module of `writers/` writes a document as one type of
file. `handout` puts it all together, and `docs/printing.md` describes it.
"""
