"""Where and how an encoder runs."""
