"""The teacher's own Word file, edited in place.

`document` ties the parts that reading found to the file's runs, and `editing` applies the differences between two banks
to those. `copies` is the way in. It is imported late, because python-docx is slow to load.
"""

from whichone.core.schema import InputError


class CannotEdit(InputError):
    """The teacher's own file cannot be given back as asked. A fresh layout still can."""
