"""`python -m whichone`, which is also what `accelerate launch -m whichone` runs."""

from whichone.cli import main

main()
