"""The page without a browser: a tab that calls the routes as the page's scripts do."""

import json
import re
import time
from html import unescape
from urllib.parse import unquote

import pytest

# Its third question, which is the first of passage 2, has one option.
BROKEN = "\n\n".join(
    [
        "Passage 1\n\nMina rows to the island at six every day, and she is never late for her work on the farm there.",
        "1. Who rows?\nA. Tom\nB. Mina\nC. Ann\n\n2. When?\nA. At six\nB. At ten\nC. At noon",
        "Passage 2\n\nOwls hunt at night, when the mice come out to feed, and they sleep all day in the old barn.",
        "3. What do owls hunt?\nA. Worms\n\n4. Where do they sleep?\nA. A barn\nB. A tree\nC. A cave\n",
    ]
)


class Tab:
    """One exam in a browser's tab, which knows the revision that it last saw."""

    def __init__(self, client, id, name=None):
        """A tab with a `name` tells the server which tab it is."""
        self.client, self.id, self.url, self.headers = client, id, f"/page/exams/{id}", {}
        self.look()
        if name:
            self.headers = {"Whichone-Tab": json.dumps({"id": name, "since": self.revision})}

    def look(self, **wanted):
        self.html = self.client.get(self.url, params=wanted, headers=self.headers).raise_for_status().text
        self.revision = int(re.search(r'data-revision="(\d+)"', self.html)[1])
        return unescape(re.sub(r"\s+", " ", re.sub(r"<[^>]+>", " ", self.html)))

    def checked(self, **wanted):
        for _ in range(1000):
            text = self.look(**wanted)
            if 'data-waiting="0"' in self.html:
                return text
            time.sleep(0.02)
        pytest.fail("the model did not finish")

    def post(self, path, **body):
        return self.client.post(f"{self.url}/{path}", json={"revision": self.revision} | body, headers=self.headers)

    def do(self, do, id="exam", **fields):
        reply = self.post(f"history/{do}") if do in ("undo", "redo") else self.post("edit", do=do, id=id, **fields)
        assert reply.status_code == 200, reply.text
        self.look()
        return reply.json()

    def press(self, id):
        """Presses a button that posts."""
        reply = self.post(re.search(rf'id="{id}"[^>]*data-post="([^"]*)"', self.html)[1])
        self.look()
        return reply

    def button(self, id):
        """The edit that a button sends, or that its editor starts from."""
        return json.loads(re.search(rf"""id="{id}"[^>]*data-edit(?:or)?='([^']*)'""", self.html)[1])

    def shown(self, **wanted):
        self.look(**wanted)
        return re.findall(r'<article id="([^"]+)"', self.html)

    def download(self, what, **choice):
        reply = self.client.get(f"{self.url}/download/{what}", params=choice).raise_for_status()
        self.notes = json.loads(reply.headers.get("whichone-notes", "[]"))
        return unquote(reply.headers["content-disposition"].partition("UTF-8''")[2]), reply.content

    def add_keys(self, text):
        reply = self.client.post(f"{self.url}/keys", files={"keys": ("key.txt", text)})
        self.look()
        return reply.raise_for_status().json()["said"]

    def save_editor(self, opener, **typed):
        """Opens an editor, types into it and saves."""
        edit = self.button(opener) | typed
        if "options" in edit:
            edit["options"] = options(*edit["options"])
        return self.do(
            **{name: it for name, it in edit.items() if name not in ("name", "where", "hint", "gap", "refers")}
        )

    def preview(self, **choice):
        return self.client.get(f"{self.url}/preview", params=choice).raise_for_status().json()

    @property
    def bank(self):
        return [json.loads(line) for line in self.download("exam", format="jsonl")[1].splitlines()]

    @property
    def questions(self):
        return [(each["question"], each["options"], each["key"]) for p in self.bank for each in p["questions"]]

    @property
    def keys(self):
        return "".join(key or "-" for _, _, key in self.questions)


def upload(client, name, text, keys=None, **options):
    files = {"file": (name, text)} | ({"keys": ("key.txt", keys)} if keys else {})
    reply = client.post("/page/exams", files=files, data=options)
    assert reply.status_code == 201, reply.text
    return Tab(client, reply.json()["id"])


def options(*texts):
    return [{"text": text, "was": place} for place, text in enumerate(texts)]


def without_keys(paper):
    return paper.partition("Answer key")[0]
