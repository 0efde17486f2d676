import csv
import json
import re
import socket
import threading
import traceback

import pytest
from chat_server import completion, serving

import whichone
from whichone import InputError, Passage, Question
from whichone.analysis.audit import check_with_model
from whichone.backends import chat
from whichone.readers.served_chat import REQUESTS_AT_ONCE

SECRET = "sk-not-a-real-key-123"
LETTER_B = {" B": 0.7, " A": 0.2, " C": 0.1}
ASKED = "The kite is red.", "What colour is the kite?", ["blue", "red", "green"]


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv(chat.KEY, raising=False)
    with serving() as started:
        yield started


def load(server):
    return whichone.load("chat:llama3:8b", url=server.url)


def answer(server, reply):
    reader = load(server)
    server.respond = lambda _: reply
    return reader.answer(*ASKED)


def numbered(count):
    return [Passage("", [Question(f"Number {n}?", ["x", "y"], "A", source=f"row {n}") for n in range(count)])]


def test_the_request_and_the_sum_of_a_letter_s_spellings(server, caplog):
    result = answer(server, completion({"B": 0.4, " B": 0.1, "(A": 0.2, "The": 0.1, "C": 0.1, "D": 0.05}))
    assert result.probabilities == pytest.approx([0.25, 0.625, 0.125])
    path, headers, body = server.requests[-1]
    assert (path, body["model"], body["logprobs"], body["top_logprobs"]) == (
        "/v1/chat/completions",
        "llama3:8b",
        True,
        20,
    )
    assert all(part in body["messages"][0]["content"] for part in (*ASKED[:2], "C. green"))
    assert (result.warnings, headers["Authorization"], caplog.text) == ((), None, "")


@pytest.mark.parametrize(
    "opening", [["The", " answer", " is"], ["A", " kite", ":"], ["**"], ["I", "'d", " say"], ["<think>", "</think>"]]
)
def test_the_letter_is_found_after_other_words(server, opening):
    others = [{word: 0.9, "A" if word != "A" else "B": 0.05} for word in opening]
    result = answer(server, completion(*others, {" C": 0.6, " B": 0.3, " A": 0.1}, "."))
    assert (result.probabilities, result.warnings) == (pytest.approx([0.1, 0.3, 0.6]), ())


def test_an_unlisted_letter_is_less_likely_than_any_listed_one(server):
    a, b, c = answer(server, completion({"B": 0.2, "C": 0.01})).probabilities
    assert 0 < a < c < b


@pytest.mark.parametrize("reply", [completion(content="(C) green"), completion("C"), completion({"C": 0.2})])
def test_a_server_that_gives_only_a_letter_is_said_to(server, reply):
    result = answer(server, reply)
    assert result.probabilities == [0, 0, 1]
    assert "no top_logprobs" in result.warnings[0]
    assert load(server).backend.endswith("letters only")


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (completion({"Sorry": 0.5, "A": 0.2}), '"Sorry" gives no option'),
        (completion(content="D"), "gives no option"),
        (completion(content=None), "ended before"),
        (completion("Option", {" A": 0.99, " B": 0.01}, " says", finish_reason="length"), "ended before"),
        (completion(refusal="I cannot help."), "refused the question.*cannot help"),
        (completion("A", finish_reason="content_filter"), "refused the question"),
        ((400, {"error": {"code": "content_filter"}}, {}), "refused the question"),
    ],
)
def test_a_reply_with_no_answer_gives_none(server, reply, why):
    result = answer(server, reply)
    assert (result.answered, result.label, result.index, result.text, result.to_dict()["answer"]) == (
        False,
        *[None] * 4,
    )
    assert re.search(why, result.warnings[0])


@pytest.mark.parametrize(
    "tokens",
    [
        ["Not", {" A": 0.99, " C": 0.01}, ", the answer is", LETTER_B, "."],
        ["Is it", {" B": 0.1, " A": 0.9}, "? Yes, the answer is", LETTER_B],
        ['{"answer": "', LETTER_B, '"}'],
    ],
)
def test_the_probabilities_are_those_of_the_letter_that_is_the_answer(server, tokens):
    assert answer(server, completion(*tokens)).probabilities == pytest.approx([0.2, 0.7, 0.1])


def test_the_reply_is_held_to_the_question_s_letters_and_thinking_is_off(server):
    answer(server, completion(LETTER_B))
    body = server.requests[-1][2]
    assert body["response_format"]["json_schema"]["schema"]["properties"]["answer"]["enum"] == ["A", "B", "C"]
    assert body["reasoning_effort"] == "none"


@pytest.mark.parametrize(
    "refusals",
    [
        {"reasoning_effort": (400, "Unrecognized request argument supplied: reasoning_effort")},
        {
            "max_tokens": (400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
            "temperature": (400, "Unsupported value: 'temperature' does not support 0 with this model."),
            "logprobs": (403, "You are not allowed to request logprobs from this model"),
        },
        {"logprobs": (400, "logprobs are not supported with reasoning models.")},
        {"reasoning_effort": (422, "Extra inputs"), "response_format": (422, "Extra inputs")},
    ],
)
def test_only_the_fields_that_a_server_refuses_are_left_out(server, refusals):
    def respond(_):
        refused = [refusal for field, refusal in refusals.items() if field in server.requests[-1][2]]
        return (refused[0][0], {"error": {"message": refused[0][1]}}, {}) if refused else completion(LETTER_B)

    server.respond = respond
    reader = load(server)
    server.requests.clear()
    assert reader.answer(*ASKED).label == "B"
    ((_, _, body),) = server.requests
    assert set(chat.OPTIONAL_FIELDS) - set(body) == set(refusals)
    assert ("max_completion_tokens" in body) == ("max_tokens" in refusals)


def test_a_model_that_must_think_is_given_room_to(server):
    def respond(_):
        if server.requests[-1][2]["max_tokens"] < chat.LONG_REPLY:
            return completion(reasoning="A might be", finish_reason="length")
        return completion("Maybe", {" B": 0.1, " A": 0.9}, ".", LETTER_B, content=" B", reasoning="Maybe B.")

    server.respond = respond
    assert load(server).answer(*ASKED).probabilities == pytest.approx([0.2, 0.7, 0.1])
    assert len(server.requests) == 3


@pytest.mark.parametrize("reply", [completion(reasoning_content="Let me see"), completion("<think>", " B")])
def test_a_model_that_never_stops_thinking_is_refused(server, reply):
    server.respond = lambda _: reply
    with pytest.raises(InputError, match="thinks before it answers"):
        load(server)


def test_no_answer_is_wrong_and_blank_in_every_output(server, run, bank_file, tmp_path):
    server.respond = lambda _: completion("I cannot help with that.")
    result = whichone.evaluate(load(server), numbered(3))
    assert (result.correct, result.accuracy_at[1]) == (0, 0)
    model = bank_file, "-m", "chat:m", "--url", server.url
    for command in ("answer", "explain"):
        assert "The model gave no answer." in run(command, *model)[1]
    run("answer", *model, "-o", tmp_path / "answers.csv")
    rows = csv.DictReader((tmp_path / "answers.csv").read_text("utf-8-sig").splitlines())
    assert {(row["answer"], row["confidence"], row["matches_key"]) for row in rows} == {("", "", "")}


def test_an_audit_gives_no_verdict_without_an_answer(server, run, bank_file):
    server.respond = lambda _: completion("I cannot choose between A, B, C or D")
    (checked,) = check_with_model(load(server), numbered(1))
    (found,) = checked.findings
    assert (checked.answer, found.check, found.answer, found.suggested_key) == (None, "not-checked", None, None)
    status, out, _ = run("audit", bank_file, "-m", "chat:m", "--url", server.url, "--strict")
    assert (status, "The model answered no question." in " ".join(out.split())) == (1, True)
    assert re.search(r"(\d+) of \1 questions to look at again \(\1 not checked by the model\)", out)


def test_a_server_that_fails_on_the_audit_s_own_questions_stops_it(server):
    server.respond = lambda prompt: (503, "", {}) if "on Friday" in prompt else completion(LETTER_B)
    with pytest.raises(InputError, match="HTTP 503"):
        whichone.audit(load(server), [Passage(ASKED[0], [Question(*ASKED[1:], "A")])])


@pytest.mark.parametrize("command", ["answer", "audit"])
def test_finished_work_outlasts_a_failing_server(server, run, tmp_path, cache, command):
    def numbers_asked(failing):
        server.requests.clear()
        server.respond = lambda prompt: (503, "", {}) if f"Number {failing}?" in prompt else completion(LETTER_B)
        status = run(command, bank, "-m", "chat:m", "--url", server.url, "-o", output)[0]
        return status, {int(number) for number in re.findall(r"Number (\d+)", str(server.requests))}

    bank, output = tmp_path / "bank.jsonl", tmp_path / "out.jsonl"
    whichone.write(numbered(20), bank)
    assert (numbers_asked(13)[0], output.exists()) == (2, False)
    status, asked = numbers_asked(None)
    assert (status, min(asked) >= 12, list(cache.rglob("*.jsonl"))) == (0, True, [])
    resumed = output.read_text()
    assert numbers_asked(None) == (0, set(range(20)))
    assert output.read_text() == resumed


def test_a_prompt_that_the_server_cut_has_a_warning(server):
    assert "read 8 tokens" in answer(server, completion({"B": 0.6, "A": 0.2}, prompt_tokens=8)).warnings[0]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, "<html>Welcome</html>", {}), "not a chat completion.*Welcome"),
        ({"choices": []}, "not a chat completion"),
        (completion({"B": float("nan"), "A": 0.1}), "not a chat completion"),
        ((404, {"error": {"message": "no such model"}}, {}), "HTTP 404.*no such model.*llama3:8b"),
        ((400, {"error": {"message": "exceeds the context"}}, {}), "HTTP 400.*exceeds the context"),
        ((401, {}, {}), "wants a key.*WHICHONE_API_KEY"),
        ((503, "busy", {}), "HTTP 503.*asked 4 times"),
    ],
)
def test_a_fault_shows_at_loading_or_names_its_question(server, reply, message):
    reader = load(server)
    server.respond = lambda _: reply
    with pytest.raises(InputError, match=f"^row 0: .*{message}"):
        reader.answer_all(numbered(1))
    with pytest.raises(InputError, match=message):
        load(server)


def test_a_passing_fault_is_tried_again(server):
    replies = iter([(429, {}, {}), (500, {}, {}), completion({"B": 0.6, "A": 0.2})])
    server.respond = lambda _: next(replies)
    assert load(server).backend == f"chat server at {server.url}/v1"
    assert len(server.requests) == 3


def test_a_silent_server_and_a_closed_port(server, monkeypatch):
    monkeypatch.setattr(chat, "TRIES", 1)
    with socket.socket() as closed, pytest.raises(InputError, match="cannot be reached"):
        closed.bind(("127.0.0.1", 0))
        whichone.load("chat:m", url=f"http://127.0.0.1:{closed.getsockname()[1]}")
    monkeypatch.setattr(chat, "REPLY_SECONDS", 0.05)
    released = threading.Event()
    server.respond = lambda _: released.wait(30)
    with pytest.raises(InputError, match=r"did not reply in 0\.05 seconds"):
        load(server)
    released.set()


def test_requests_overlap_and_answers_keep_their_order(server):
    reader, together = load(server), threading.Barrier(REQUESTS_AT_ONCE, timeout=30)

    def respond(prompt):
        together.wait()
        share = (int(re.search(r"Number (\d+)", prompt)[1]) + 1) / 100
        return completion({"B": 1 - share, "A": share})

    server.respond = respond
    shares = [each.probabilities[0] for each in reader.answer_all(numbered(3 * REQUESTS_AT_ONCE))]
    assert shares == pytest.approx([n / 100 for n in range(1, 3 * REQUESTS_AT_ONCE + 1)])


def test_an_evaluation_resumes_unless_the_server_has_another_model(server, tmp_path):
    def requests_with(model):
        server.requests.clear()
        server.respond = lambda _: completion({"B": 0.6, "A": 0.2}, model=model)
        whichone.evaluate(load(server), numbered(3), output=tmp_path)
        return len(server.requests) - 1

    assert [requests_with(model) for model in ("small.gguf", "small.gguf", "large.gguf")] == [3, 0, 3]


@pytest.mark.parametrize("status", [200, 400, 401])
def test_the_key_is_sent_and_never_shown(server, monkeypatch, status):
    monkeypatch.setenv(chat.KEY, SECRET + "\n")
    server.respond = lambda _: (status, {"error": {"message": f"bad key {SECRET}"}}, {})
    with pytest.raises(InputError) as raised:
        load(server)
    assert server.requests[0][1]["Authorization"] == f"Bearer {SECRET}"
    assert SECRET not in "".join(traceback.format_exception(raised.value))


def test_nothing_meant_for_another_server_is_sent(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", SECRET)
    load(server)
    assert SECRET not in str(server.requests[0][1])


def test_text_takes_no_proxy_or_redirect(server, monkeypatch):
    with serving() as other:
        monkeypatch.setenv("http_proxy", other.url)
        monkeypatch.setenv("no_proxy", "")
        server.respond = lambda _: (307, "", {"Location": f"{other.url}/v1/chat/completions"})
        with pytest.raises(InputError, match="redirects to"):
            load(server)
        assert other.requests == []


def test_the_user_is_told_when_text_will_leave(server, monkeypatch, caplog):
    hosts = ["localhost", "127.0.0.1", "::1", "localhost.example", "192.0.2.1"]
    assert list(map(chat.is_this_computer, hosts)) == [True, True, True, False, False]
    monkeypatch.setattr(chat, "is_this_computer", lambda _: False)
    monkeypatch.setenv("no_proxy", "*")
    load(server)
    assert "will leave this computer, for 127.0.0.1, unencrypted" in caplog.text


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_a_url_as_people_type_it(server, ending):
    assert chat.base_url(server.url + ending) == f"{server.url}/v1"


@pytest.mark.parametrize(
    "url", ["", "host:8080", "http://", "http://host:port", "http://a:SECRET@host", "http://h?SECRET"]
)
def test_a_bad_url_is_refused_and_not_repeated(url):
    with pytest.raises(InputError, match="--url") as raised:
        chat.base_url(url)
    assert "SECRET" not in str(raised.value)


def test_the_command_line(server, run, bank_file):
    status, output, _ = run("evaluate", bank_file, "-m", "random", "-m", "chat:m", "--url", server.url, "--json")
    backends = [json.loads(line)["backend"] for line in output.splitlines()]
    assert (status, backends) == (0, ["Python", f"chat server at {server.url}/v1"])
    assert run("answer", bank_file, "-m", "chat:m+random", "--url", server.url)[0] == 0
    assert run("audit", bank_file, "-m", "chat:m", "--url", server.url)[0] == 0
    assert "needs the address of its server" in run("answer", bank_file, "-m", "chat:m")[2]
    assert "--url is for a chat model" in run("evaluate", bank_file, "-m", "random", "--url", server.url)[2]
