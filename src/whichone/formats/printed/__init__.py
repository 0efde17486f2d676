"""Reading the exams and keys that whichone printed. `reading_back` is the way in."""
