"""Draw accuracy against speed, from the tables of docs/results.md.

python benchmarks/plot.py
"""

import re

from machine import ROOT
from matplotlib.figure import Figure

PEER, PEER_ACCURACY = "The peer", 65.0  # BERT-base on RACE test, in Table 2 of the DCMN paper.


def column(page, heading, place):
    """The first number of one column of a section's first table, by each row's name."""
    table = re.search(r"(?:^\|.*\n)+", page.split(f"\n## {heading}\n")[1], re.MULTILINE)[0]
    rows = [line.split("|")[1:] for line in table.splitlines()[2:]]
    return {row[0].strip(" `"): float(re.search(r"\d[\d,.]*", row[place])[0].replace(",", "")) for row in rows}


def main():
    page = (ROOT / "docs" / "results.md").read_text()
    accuracy, speed = column(page, "RACE test", 3) | {PEER: PEER_ACCURACY}, column(page, "Speed", 1)
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name in (name for name in speed if name in accuracy):
        point, right = (speed[name], accuracy[name]), speed[name] < max(speed.values())
        axes.plot(*point, "s" if name == PEER else "o", color="C1" if name == PEER else "C0")
        label = "BERT-base (the paper's accuracy)" if name == PEER else name
        in_the_way = [n for n in speed if abs(accuracy.get(n, 0) - point[1]) < 2 and 1 < speed[n] / point[0] < 3]
        offset, side = ((7, -3), "left") if right else ((-7, -3), "right")
        if in_the_way:
            offset, side = (0, 7 if point[1] > accuracy[in_the_way[0]] else -15), "center"
        axes.annotate(label, point, offset, textcoords="offset points", ha=side)
    axes.set(xscale="log", xlabel="Questions a second, on two cores", ylabel="Accuracy on RACE test, %", ylim=(20, 90))
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    figure.savefig(ROOT / "docs" / "accuracy-and-speed.png", dpi=120)


if __name__ == "__main__":
    main()
