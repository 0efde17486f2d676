"""What a trained HAF loses when its option-to-passage attention is made uniform, and with another passage.

python benchmarks/flat_attention.py RACE.tar.gz:dev haf runs/haf
"""

import sys

import whichone
from whichone.backends.hardware import Hardware
from whichone.readers.loading import find_folder
from whichone.training.reproduce.work import with_flat_attention


def in_points(gap):
    return f"{100 * gap.difference:+.1f} ({100 * gap.interval[0]:+.1f} to {100 * gap.interval[1]:+.1f})"


def main():
    bank = whichone.read(sys.argv[1])
    print("| Model | Accuracy | With uniform attention | With another passage |\n|---|---|---|---|")
    for model in sys.argv[2:]:
        reader = whichone.load(model)
        flat = whichone.Reader("flat", *with_flat_attention(find_folder(model), ["w_op"], Hardware()))
        own = whichone.evaluate(reader, bank)
        controls = whichone.evaluate(flat, bank), whichone.evaluate(reader, bank, passages="shuffled")
        gaps = " | ".join(in_points(control.against(own)) for control in controls)
        print(f"| `{model}` | {100 * own.accuracy:.1f} | {gaps} |", flush=True)


if __name__ == "__main__":
    main()
