"""The first stage of reading an exam paper: a file of any kind becomes the same lines."""
