"""Questions on the two passages that the tests share, and questions on none."""

ON_THE_FERRY = (
    "Why did Mina take the night ferry?\nA. The boat was full.\nB. It was cheap.\nC. She liked stars.\nD. She slept.",
    "Whom did she meet on deck?\nA. A fisherman\nB. Her aunt\nC. A sailor\nD. Nobody",
)
ON_THE_BEES = (
    "Where are the beehives?\nA. On the roof\nB. In the garden\nC. At the fair\nD. By the gate",
    "What did the pupils buy with the money?\nA. Jars\nB. Seeds\nC. Honey\nD. Hives",
)
GRAMMAR = (
    "My brother ____ football every Sunday.\nA. play\nB. plays\nC. playing\nD. to play",
    "Yesterday Tom ____ twelve letters.\nA. write\nB. writes\nC. wrote\nD. written",
    "Those shoes ____ repairing badly.\nA. need\nB. needs\nC. needing\nD. needed",
)


def asked(first, *questions):
    return "".join(f"{number}. {question}\n" for number, question in enumerate(questions, first)) + "\n"
