"""What release 0.1.0 offered to programs. Anything may be added, but nothing here may be taken away or moved."""

import csv
import dataclasses
import inspect
import json

import openpyxl
import pytest
import typer
from fastapi.testclient import TestClient

import whichone
from whichone import cli
from whichone.formats.registry import INPUT_FORMATS
from whichone.readers import table
from whichone.web.app import create_app

HARDWARE = "device runtime precision threads"
READING = "keys format encoding columns key_style"

# Arguments by position, and after the star by keyword. A question mark means that one may be left out.
SIGNATURES = {
    "Answer": "question probabilities warnings? *",
    "Explanation": "question probabilities warnings? * passage sentences weights",
    "Finding": "check index source score message flagged? answer? confidence? evidence? *",
    "InputError": "cause remedy? place? *",
    "Passage": "text questions * id? level? extra?",
    "Question": "text options key? * source? id? key_as_written? extra?",
    "Reader.answer": "self passage question options *",
    "Reader.answer_all": "self bank *",
    "Reader.answer_each": "self bank *",
    "Evaluation.against": "self other *",
    "audit": "reader bank * second_look? threshold? on_progress?",
    "evaluate": "reader bank * limit? sample? output?",
    "explain": "reader bank *",
    "load": "model? * device? runtime? precision? threads? encoder?",
    "read": "path * keys? format? encoding? columns? key_style?",
    "train": "preset train dev? * output init? resume? device? runtime? precision? threads? settings?",
    "write": "bank path * format?",
}
ANSWER = "question probabilities warnings index label text confidence correct to_dict"
ATTRIBUTES = {
    "Answer": ANSWER,
    "Explanation": f"{ANSWER} passage sentences weights evidence",
    "Evaluation": "correct total interval accuracy model slices accuracy_at calibration_error unkeyed answers to_dict",
    "Finding": "check index source score message flagged answer confidence evidence to_dict",
    "Question": "text options key key_index source id key_as_written extra",
    "Passage": "text questions id level extra",
}
WITH_A_MODEL = f"-m model {HARDWARE} encoder"
FLAGS = {
    "answer": f"{WITH_A_MODEL} {READING} json -o output",
    "explain": f"{WITH_A_MODEL} {READING} json -o output",
    "audit": f"{WITH_A_MODEL} {READING} json -o output no_model second_look threshold strict",
    "evaluate": f"{WITH_A_MODEL} {READING} json -o output limit sample",
    "serve": f"{WITH_A_MODEL} port",
    "convert": READING,
    "stats": f"{READING} json",
    "train": f"{HARDWARE} train dev -o output set init resume",
}
ANSWER_FIELDS = "source question options key answer probabilities warnings"
FINDING_FIELDS = "check index source score message flagged answer confidence evidence"
AUDIT_COLUMNS = "check source number score message question options key answer evidence"
WORD_SETTINGS = "vectors tune_vectors whiten_vectors embedding_size vocabulary_size lowercase hidden dropout"
DCMN_SETTINGS = "dropout matching fusion question_answer encoder layout"
SETTINGS = {
    "dcmn": f"{DCMN_SETTINGS} max_length lora_rank gradient_checkpointing",
    "dcmn-frozen": f"{DCMN_SETTINGS} width layers window shared_depth skipped_depth int8",
    "haf": f"{WORD_SETTINGS} sentence_context option_to_passage option_correlations",
    "stanford-ar": WORD_SETTINGS,
    "gated-attention": WORD_SETTINGS,
}
MODEL = ("-m", "sliding-window")


def missing(names, present):
    return [name for name in names.split() if name not in present]


@pytest.fixture
def quiz(root):
    return root / "examples" / "quiz.jsonl"


@pytest.mark.parametrize("name", SIGNATURES)
def test_arguments(name):
    owner, _, method = name.partition(".")
    function = getattr(getattr(whichone, owner), method) if method else getattr(whichone, owner)
    now = inspect.signature(function).parameters
    by_position, by_keyword = (part.replace("?", "").split() for part in SIGNATURES[name].split("*"))
    positional = [each.name for each in now.values() if each.kind == each.POSITIONAL_OR_KEYWORD]
    required = {each.name for each in now.values() if each.default is each.empty and each.kind != each.VAR_KEYWORD}
    assert positional[: len(by_position)] == by_position
    assert set(by_keyword) <= set(now)
    assert required <= set(SIGNATURES[name].split())


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_attributes(name):
    kind = getattr(whichone, name)
    assert missing(ATTRIBUTES[name], [*dir(kind), *(field.name for field in dataclasses.fields(kind))]) == []


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    options = typer.main.get_command(cli.app).commands[command].params
    flags = [
        flag.removeprefix("--").replace("-", "_") if flag[:2] == "--" else flag for o in options for flag in o.opts
    ]
    assert missing(FLAGS[command], flags) == []


def test_names_of_models_presets_formats_and_checks():
    formats = "jsonl json csv tsv xlsx xls ods parquet text markdown docx pdf html aiken gift moodle qti blackboard xml"
    presets = "dcmn dcmn-bert-large dcmn-xlnet dcmn-frozen dcmn-frozen-large haf haf-100d stanford-ar gated-attention"
    checks = (
        "no-key several-keys key-not-an-option duplicate-option duplicate-question missing-passage lost-reference "
        "not-english not-checked key-skew longest-option suspect-key ambiguous answerable-without-passage"
    )
    assert (
        missing("dcmn-base dcmn-large dcmn-cascade sliding-window random prompted:", [*table.shipped(), *table.NAMED])
        == []
    )
    assert missing(presets, table.presets()) == []
    assert missing(f"{formats} mcscript mctest storycloze", [each.name for each in INPUT_FORMATS]) == []
    assert whichone.audit(None, [], skip=checks.split()) == []  # An unknown name is refused.


def test_settings():
    from whichone.training.config import LoopConfig

    loop = (
        "epochs seed batch_size accumulation learning_rate schedule warmup weight_decay clip averaging train_questions "
        "varied_questions dev_questions checks_per_epoch patience stuck_steps save_seconds"
    )
    assert missing(loop, LoopConfig.model_fields) == []
    for model, names in SETTINGS.items():
        assert missing(names, table.ARCHITECTURES[model].load("config").model_fields) == []


def test_json_fields(run, quiz):
    def last(*arguments):
        return json.loads(run(*arguments, quiz, "--json")[1].splitlines()[-1])

    explained, scored = last("explain", *MODEL), last("evaluate", *MODEL, "-m", "random")
    scores = "model accuracy correct total interval slices accuracy_at calibration_error unkeyed"
    counts = "data level passages questions words_per_passage sentences_per_passage words_per_question words_per_option"
    assert missing(ANSWER_FIELDS, last("answer", *MODEL)) == []
    assert missing(f"{ANSWER_FIELDS} evidence sentences weights", explained) == []
    assert missing("start end text score", explained["evidence"][0]) == []
    assert missing(FINDING_FIELDS, last("audit", *MODEL)) == []
    assert missing(scores, scored) == []
    assert missing("model difference interval p_value wins losses", scored["against"]) == []
    assert missing(counts, last("stats")) == []


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("command", "columns"),
    [
        ("audit", AUDIT_COLUMNS),
        (
            "answer",
            "source question A B C D key answer answer_text confidence matches_key "
            "probability_A probability_B probability_C probability_D warnings",
        ),
        ("convert", "passage_number passage question A B C D key source question_id question_fields"),
    ],
)
def test_columns_keep_their_places(run, tmp_path, command, columns, suffix):
    asked = whichone.Question("Who rows?", ["Tom", "Mina", "Ann", "Li"], "B", id="q1", extra={"skill": "detail"})
    bank, output = tmp_path / "bank.jsonl", tmp_path / f"output{suffix}"
    whichone.write([whichone.Passage("Mina rows at six.", [asked])], bank)
    assert run(command, bank, *([] if command == "convert" else [*MODEL, "-o"]), output)[0] == 0
    if suffix == ".csv":
        header = next(csv.reader(output.read_text(encoding="utf-8-sig").splitlines()))
    else:
        header = list(next(openpyxl.load_workbook(output)["Questions"].values))
    assert header[: len(columns.split())] == columns.split()


@pytest.mark.parametrize(
    ("stem", "options", "status"),
    [
        ("Who rows?", ["Tom", "Mina"], 0),
        ("Who does not sleep in paragraph 9?", ["Tom", "Mina", "All of the above"], 0),  # Only newer checks object.
        ("Who rows?", ["Tom", "Tom"], 1),
        ("Who rows?", ["Tom"], 2),
    ],
)
def test_exit_status_of_a_strict_audit(run, tmp_path, stem, options, status):
    record = {"passage": "Mina rows at six.", "questions": [{"question": stem, "options": options, "key": "B"}]}
    (tmp_path / "bank.jsonl").write_text(json.dumps(record))
    assert run("audit", tmp_path / "bank.jsonl", "--no-model", "--strict")[0] == status


def test_routes(quiz):
    asked = {"passage": "Mina rows at six.", "question": "Who rows?", "options": ["Tom", "Mina"], "key": "B"}
    with TestClient(create_app(whichone.load("sliding-window")), base_url="http://localhost") as client:
        assert missing("status model version", client.get("/health").json()) == []
        for route in ("/api/answer", "/api/explain"):
            assert missing(ANSWER_FIELDS, client.post(route, json=asked).json()) == []
            refusal = client.post(route, json={"options": ["Tom"]})
            assert (refusal.status_code, list(refusal.json())) == (422, ["error"])

        paths = client.get("/openapi.json").json()["paths"]
        query = [each["name"] for each in paths["/api/audit"]["post"]["parameters"]]
        assert missing("name use_model format encoding columns key_style", query) == []
        assert "get" in paths["/api/audit/{id}/report.{kind}"]
        started = client.post("/api/audit?name=quiz.jsonl&use_model=false", content=quiz.read_bytes())
        url = f"/api/audit/{started.json()['id']}"
        assert missing("id state progress seconds_left read error summary findings", client.get(url).json()) == []
        assert (started.status_code, client.delete(url).status_code, client.get(url).status_code) == (202, 204, 404)
