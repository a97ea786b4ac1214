"""The server over real HTTP, and both pages in a real browser."""

import csv
import http.client
import json
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest
from conftest import COMMAND, EXAMPLE, run
from playwright.sync_api import expect, sync_playwright

from tropelens.data.labelled import read_labelled
from tropelens.web.guard import MOST_BYTES
from tropelens.web.schema import MOST_CHARACTERS, Scanned, ScannedFile

HOSTILE = '</script><script>document.title="run"</script><img src=x onerror=document.title="run"><!--'
TEXT = f"🔥 The cat slept. Their argument crumbled. {HOSTILE} The town was drowning in debt."
NARROW = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def port():
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            yield int(server.stderr.readline().split("http://127.0.0.1:")[1].split("/")[0])
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait()) == ("", 0)


@pytest.fixture
def ask(port):
    def ask(path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        body = json.dumps(body) if isinstance(body, dict) else body
        headers = {"Content-Type": "application/json"} | {k.replace("_", "-"): v for k, v in headers.items()}
        connection.request("GET" if body is None else "POST", path, body, headers)
        reply = connection.getresponse()
        content = reply.read()
        connection.close()
        return reply.status, json.loads(content) if "json" in reply.headers["Content-Type"] else content

    return ask


def test_parallel_clients_each_get_the_librarys_result(ask, detector):
    texts = [f"On day {number} their argument crumbled. \ud83d" for number in range(20)]
    with ThreadPoolExecutor(20) as clients:
        replies = list(clients.map(lambda text: ask("/api/scan", {"text": text}), texts))
    for (status, reply), doc in zip(replies, detector.scan_many(texts), strict=True):
        assert (status, reply["sentences"]) == (200, list(map(asdict, doc.sentences)))
        assert [found["start"] for found in reply["explanations"]] == [token.start for token in doc.metaphors]


def test_the_schema_describes_the_replies(ask):
    _, schema = ask("/openapi.json")
    assert set(schema["paths"]) == {"/api/scan", "/api/scan-file", "/api/export"}
    _, reply = ask(
        "/api/scan-file?name=a.csv", b"who,text\nAnn,Their argument crumbled.\nBob,too,wide\nCy,It rained.\n"
    )
    parsed = ScannedFile.model_validate(reply)
    assert isinstance(parsed.documents[0], Scanned)
    assert parsed.model_dump(mode="json") == reply
    assert ([d.metadata["who"] for d in parsed.documents], len(parsed.problems)) == (["Ann", "Cy"], 1)


@pytest.mark.parametrize(
    ("path", "body", "headers", "status", "message"),
    [
        ("/api/scan", {"text": "a"}, {"Origin": "https://example.org"}, 403, "other sites"),
        ("/api/scan", {"text": "a"}, {"Origin": "null"}, 403, "other sites"),
        ("/", None, {"Host": "localhost.example.org"}, 403, "only to 127.0.0.1"),
        ("/api/scan", {"text": "a" * (MOST_CHARACTERS + 1)}, {}, 413, "limit of 500,000"),
        ("/api/scan", b"", {"Content_Length": str(MOST_BYTES + 1)}, 413, "64 MiB"),
        ("/api/scan-file?name=a.txt", [b" " * 2**20] * 64 + [b" "], {}, 413, "64 MiB"),
        ("/api/scan-file?name=a.txt", b"a " * MOST_CHARACTERS, {}, 413, "limit of 500,000"),
        ("/api/scan", {"text": "a", "threshold": 2}, {}, 422, "threshold"),
        ("/api/scan", b"{", {}, 422, "JSON"),
        ("/api/scan", {"text": "La vida es un sueño, y los sueños de la noche se van con el viento."}, {}, 422, "not English"),
        ("/api/scan-file?name=a.docx", b"not Word", {}, 422, "a.docx: it is damaged"),
        ("/api/scan-file?name=a.txt&encoding=none", b"Hope", {}, 422, "encoding"),
    ],
    ids=lambda value: str(value)[:20] if isinstance(value, str | int) else "",
)  # fmt: skip
def test_refusals(ask, path, body, headers, status, message):
    found, reply = ask(path, body, **headers)
    assert (found, message in reply["detail"]) == (status, True)


def test_an_export_can_be_opened_again_with_its_corrections(ask):
    _, doc = ask("/api/scan", {"text": "The cat slept."})
    doc["sentences"][0]["tokens"][1]["is_metaphor"] = True
    for format in ("xlsx", "csv", "jsonl", "conllu"):
        _, file = ask(f"/api/export?format={format}", {"documents": [doc]})
        assert (
            ask(f"/api/scan-file?name=a.{format}", file)[1]["documents"][0]["sentences"] == doc["sentences"]
        )
    assert b"corrected for 1 of" in ask("/api/export?format=html", {"documents": [doc]})[1]
    doc["sentences"][0]["tokens"][1]["head"] = 9
    assert ask("/api/export?format=conllu", {"documents": [doc]})[0] == 422


def test_a_port_in_use_is_named(port):
    result = run("serve", "--port", port)
    assert (result.returncode, f"Cannot use port {port}" in result.stderr) == (1, True)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        # Without a Chromium on the path, this is the one from `playwright install chromium`.
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """A page that must raise no error, break no policy, and ask nothing of another address."""
    context, problems, requests = browser.new_context(), [], []
    page = context.new_page()
    page.on("pageerror", problems.append)
    page.on("console", lambda message: "status of 4" in message.text or problems.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    expect.set_options(timeout=30_000)
    yield page
    assert "[object" not in page.inner_text("body")
    assert (page.title() != "run", page.locator("img").count(), problems) == (True, 0, [])
    assert all(url.startswith((page.url.rpartition("/")[0], "blob:", "data:")) for url in requests)
    context.close()


def tab_to(page, selector):
    for _ in range(200):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"The Tab key does not reach {selector}")


def lines(locator):
    return locator.evaluate("node => getComputedStyle(node).textDecoration.replace(/rgba?\\(.*/, '')")


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def downloaded(page, act, folder):
    with page.expect_download() as download:
        act()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


@pytest.fixture(scope="module")
def report_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    rows = [
        (HOSTILE, "2020", TEXT),
        ("=1+1", "2021", "Prices exploded. " * 9),
        ("Cy", "2022", EXAMPLE.read_text("utf-8")),
    ]
    with (folder / "posts.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("who", "year", "text"), *rows])
    run(
        "report",
        folder / "posts.csv",
        "--by",
        "who",
        "--title",
        HOSTILE,
        "-o",
        folder / "report.html",
        check=True,
    )
    return folder / "report.html"


def test_the_report_shows_markup_as_text_and_explains_by_keyboard(page, report_file, detector):
    page.goto(report_file.as_uri())
    expect(page.locator("h1")).to_have_text(HOSTILE)
    expect(page.locator("#density_by_group td").first).to_have_text(HOSTILE)
    first = page.locator(".text p").first
    assert first.text_content() == TEXT
    expected = [token.text for token in detector.scan(TEXT).metaphors]
    assert first.locator("mark").all_text_contents() == expected
    tab_to(page, "mark")
    expect(page.locator("#card h3")).to_have_text(expected[0])
    page.keyboard.press("ArrowRight")
    expect(page.locator("#card h3")).to_have_text(expected[1])
    first.get_by_text("crumbled").hover()
    expect(page.locator("#card")).to_contain_text("Applied toargument")
    assert "underline" in lines(page.locator("mark").first)
    expect(page.locator(".chart circle")).to_have_count(3)
    page.set_viewport_size(NARROW)
    assert fits_the_window(page)


def test_the_reports_tables_search_sort_and_save(page, report_file, tmp_path):
    page.goto(report_file.as_uri())
    page.get_by_role("searchbox").fill("CRUMB")
    expect(page.locator("#concordance tbody .keyword")).to_have_text(["crumbled"])
    page.locator("#concordance").get_by_role("button", name="crumbled").press("Enter")
    expect(page.locator("mark:focus")).to_have_text("crumbled")
    page.get_by_label("Group to compare").select_option("=1+1")
    page.locator("#key_lemmas").get_by_role("button", name="explode").click()
    expect(page.locator("#concordance tbody .keyword")).to_have_text(["exploded"] * 9)
    page.locator("#density_by_group").get_by_role("button", name="Words").click()
    expect(page.locator("#density_by_group td").first).to_have_text("Cy")
    saved = {}
    for button in page.get_by_role("button", name="as CSV").all():
        page.wait_for_timeout(150)  # Chromium drops downloads that come faster than ten a second
        path = downloaded(page, button.click, tmp_path)
        saved[path.stem] = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert len(saved) == page.locator("table").count()
    assert {row["group"] for row in saved["density_by_group"]} == {HOSTILE, "'=1+1", "Cy"}
    assert [row["lemma"] for row in saved["concordance"]] == ["explode"] * 9


def test_corrections_by_keyboard_and_mouse_survive_a_reload_and_download(page, port, detector, tmp_path):
    page.goto(f"http://127.0.0.1:{port}/")
    tab_to(page, "textarea")
    page.keyboard.insert_text(TEXT)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#name")).to_be_focused()
    assert page.locator(".text").text_content() == TEXT
    tab_to(page, ".word")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(page.locator("#card")).to_contain_text("catMetaphor, by correction")
    cat, crumbled, drowning, town = (
        page.get_by_role("button", name=word, exact=True) for word in ("cat", "crumbled", "drowning", "town")
    )
    crumbled.click()
    page.reload()
    expect(page.locator("#summary")).to_contain_text("2 corrections")
    assert [word.get_attribute("aria-pressed") for word in (cat, crumbled)] == ["true", "false"]
    assert len({lines(word) for word in (cat, crumbled, drowning, town)}) == 4
    examples = read_labelled(downloaded(page, page.get_by_role("button", name="Download").click, tmp_path))
    expected = [
        {"cat": True, "crumbled": False}.get(t.text, t.is_metaphor) for t in detector.scan(TEXT).tokens
    ]
    assert [label for example in examples for label in example.labels] == expected
    page.set_viewport_size(NARROW)
    assert fits_the_window(page)


def test_files_are_dropped_kept_and_deleted(page, port):
    page.goto(f"http://127.0.0.1:{port}/")
    page.set_input_files("#file", {"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"no PDF"})
    expect(page.locator("#status")).to_contain_text("a.pdf: ")
    text = "Hope faded." + " " * 13_000 + "\n\nTheir argument crumbled." + " " * 7_000
    dropped = page.evaluate_handle(
        "([name, text]) => { const drop = new DataTransfer(); drop.items.add(new File([text], name)); return drop; }",
        ["<img src=x>.txt", text],
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(page.locator("#name")).to_have_text("<img src=x>.txt")
    expect(page.locator(".word")).to_have_text(["Hope", "faded"])
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".word")).to_have_text(["Their", "argument", "crumbled"])
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#result")).to_be_hidden()
    assert page.evaluate("localStorage.length") == 0
