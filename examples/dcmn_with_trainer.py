"""Fine-tune DCMN with transformers' own Trainer, and then score it with whichone.

python examples/dcmn_with_trainer.py examples/quiz.jsonl runs/dcmn-trainer
"""

import argparse

from transformers import AutoTokenizer, Trainer, TrainingArguments

import whichone
from whichone.nn import DCMNCollator, DCMNForMultipleChoice

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", help="keyed questions, in any file that whichone reads")
parser.add_argument("output", help="a folder for the model")
parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
parser.add_argument("--epochs", type=int, default=3)
arguments = parser.parse_args()

bank = whichone.read(arguments.data)
rows = [  # A datasets.Dataset with these four columns does as well.
    {"passage": passage.text, "question": question.text, "options": question.options, "label": question.key_index}
    for passage in bank
    for question in passage.questions
]

tokenizer = AutoTokenizer.from_pretrained(arguments.encoder)
model = DCMNForMultipleChoice.from_encoder(arguments.encoder)
settings = TrainingArguments(arguments.output, num_train_epochs=arguments.epochs, save_strategy="no")
Trainer(model, settings, DCMNCollator(tokenizer), rows).train()
model.save_pretrained(arguments.output)
tokenizer.save_pretrained(arguments.output)

result = whichone.evaluate(whichone.load(arguments.output), bank)
print(f"{result.correct} of the {result.total} training questions are right")
