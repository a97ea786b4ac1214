"""Finding, fetching and embedding images."""

import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import numpy as np
import onnx
import pytest
from conftest import run
from PIL import Image

from tropelens import TropelensError
from tropelens.pairs import Space, commons
from tropelens.pairs.albums import find_images
from tropelens.pairs.commons import Commons
from tropelens.pairs.networks import load_network
from tropelens.pairs.pictures import embed_images, open_image

CONTACT = "someone@example.org"


def picture(path, colour, mode="RGB", size=(40, 30)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new(mode, size, colour).save(path)
    return path


@pytest.fixture
def colours(tmp_path):
    """An ONNX file whose inner layer "mean" is the mean of each channel."""
    model = onnx.parser.parse_model("""<ir_version: 8, opset_import: ["" : 13]>
        colours (float[1, 3, 8, 8] data) => (float[1, 3, 1, 1] out) { mean = GlobalAveragePool(data) out = Neg(mean) }""")
    onnx.save(model, tmp_path / "colours.onnx")
    return str(tmp_path / "colours.onnx")


def test_a_folder_for_each_word_is_averaged_and_bad_images_are_counted(folder, colours):
    picture(folder / "images/Fire/1.png", (200, 0, 0))
    picture(folder / "images/Fire/2.PNG", (100, 50, 0))
    picture(folder / "images/Fire/huge.png", 0, "1", (9000, 9000))
    picture(folder / "images/bright idea/1.png", (0, 0, 0, 0), "RGBA")
    (folder / "images/void").mkdir()
    (folder / "images/void/broken.jpg").write_text("not a picture")
    result = run(
        "pairs", "images", "images", "--space", "s", "--network", colours, "--layer", "mean", "--caffe"
    )
    assert "skipped 2 of 5 images" in result.stderr
    assert "huge.png: skipped (it has over 50,000,000 pixels)" in result.stderr
    visual, caffe_mean = Space.load(folder / "s").visual, np.array([103.939, 116.779, 123.68])
    assert visual.keys == ["fire", "bright_idea"]
    assert visual["fire"] + caffe_mean == pytest.approx([0, 25, 150], abs=1e-3)
    assert visual["bright_idea"] + caffe_mean == pytest.approx([255, 255, 255], abs=1e-3)


def test_a_wrong_layer_is_answered_with_the_right_ones(colours):
    with pytest.raises(TropelensError, match="The last are mean, out"):
        load_network(colours, "fc7")


def test_a_sixteen_bit_image_keeps_its_shade(tmp_path):
    assert open_image(picture(tmp_path / "a.png", 2**15, "I;16")).getpixel((0, 0)) == (128, 128, 128)


def test_captions_are_searched_by_lemma(tmp_path, detector):
    (tmp_path / "metadata.csv").write_text(
        "file_name,text\nball.jpg,The dog has a black ball.\nrun.jpg,Two black dogs are running on the wet grass.\n"
        "dog.jpg,A dog.\napart.jpg,A black cat.\napart.jpg,The cat does not like the dog at all.\n"
    )
    albums = find_images([tmp_path], detector, ["wet_dog", "wet_cat"], most=3)
    names = {key: [path.stem for path in paths] for key, paths in albums.items()}
    assert names["dog"] == ["dog", "ball", "run"]
    assert names["black_dog"] == ["run", "ball", "apart"]
    assert names["wet_dog"] == names["run"] == ["run"]
    assert "wet_cat" not in names


def test_a_caption_cannot_name_a_file_outside_its_folder(tmp_path, detector):
    (tmp_path / "metadata.csv").write_text("file_name,text\n../a.jpg,A dog.\n")
    with pytest.raises(TropelensError, match="outside its folder"):
        find_images([tmp_path], detector)


def test_a_hugging_face_encoder(tmp_path):
    from transformers import ResNetConfig, ResNetModel

    ResNetModel(ResNetConfig(embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1])).save_pretrained(tmp_path)
    settings = {"image_processor_type": "ConvNextImageProcessor", "size": {"shortest_edge": 32}}
    (tmp_path / "preprocessor_config.json").write_text(json.dumps(settings))
    paths = [picture(tmp_path / f"{n}.png", colour) for n, colour in enumerate(["red", "red", "blue"])]
    red, again, blue = dict(embed_images(paths, load_network(str(tmp_path)))).values()
    assert red.shape == (16,)
    assert np.allclose(red, again, atol=1e-5) and not np.allclose(red, blue, atol=1e-5)


@pytest.fixture
def server():
    """Answers as Commons does. It first gives whatever is in `troubles`, one for each request."""
    image = io.BytesIO()
    Image.new("RGB", (9, 9), "red").save(image, "JPEG")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            query = {name: value for name, [value] in parse_qs(address.query).items()}
            site.requests.append((address.path, query, self.headers["User-Agent"]))
            status, headers, body = (site.troubles.pop(0) if site.troubles else None) or self.answer(
                address.path, query
            )
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def answer(self, path, query):
            if path != "/api":
                return 200, {}, image.getvalue()
            if "nothing" in query["gsrsearch"]:
                return 200, {}, {"batchcomplete": True}
            if "gsroffset" in query:
                return 200, {}, {"query": {"pages": [page(3)]}}
            return 200, {}, {"continue": {"gsroffset": 2}, "query": {"pages": [page(2), page(1)]}}

        def log_message(self, *_):
            pass

    def page(rank):
        credit = {"Artist": {"value": "<a href='x'>A &amp; B</a>"}, "LicenseShortName": {"value": "CC0"}}
        about = {
            "thumburl": f"{root}/{rank}.jpg?a=b",
            "mime": "image/jpeg",
            "extmetadata": credit if rank == 1 else [],
        }
        return {"pageid": 10 - rank, "index": rank, "title": f"File:{rank}.jpg", "imageinfo": [about]}

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        root = f"http://127.0.0.1:{site.server_port}"
        site.requests, site.troubles, site.api = [], [], f"{root}/api"
        site.client = Commons(CONTACT, site.api, per_minute=600_000)
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        yield site
        site.shutdown()


def credits_of(folder):
    return json.loads((folder / "credits.json").read_text())["images"]


def test_fetching_keeps_rank_and_credit_and_asks_only_once(folder, server, detector):
    (folder / "pairs.txt").write_text("bright ideas\n")
    command = (
        "pairs",
        "fetch",
        "pairs.txt",
        "-o",
        "images",
        "--api",
        server.api,
        "--per-minute",
        60_000,
        "--contact",
    )
    assert run(*command, "me\r\nX: y").returncode == 2
    assert "9 images for 3 of 3" in run(*command, CONTACT).stderr
    first, second, _ = credits = credits_of(folder / "images/bright_idea")
    assert [credit["title"] for credit in credits] == ["File:1.jpg", "File:2.jpg", "File:3.jpg"]
    assert (first["author"], first["licence"], second["author"]) == ("A & B", "CC0", None)
    assert [p.name for p in find_images([folder / "images"], detector)["bright_idea"]] == [
        c["file"] for c in credits
    ]
    assert all(CONTACT in agent for *_, agent in server.requests)
    asked = len(server.requests)
    assert server.client.fetch("idea", folder / "images") == 3
    assert len(server.requests) == asked


def test_words_stay_words_in_a_search_and_in_a_folder_name(tmp_path, server):
    assert server.client.fetch('../nothing_insource:/"x"/', tmp_path / "images") == 0
    assert server.requests[0][1]["gsrsearch"] == "nothing insource x filetype:bitmap"
    assert [path.parent.parent for path in tmp_path.rglob("credits.json")] == [tmp_path / "images"]


def test_passing_trouble_is_waited_out(tmp_path, server, monkeypatch):
    pauses = []
    monkeypatch.setattr(commons.time, "sleep", pauses.append)
    server.troubles += [(429, {"Retry-After": 70}, b""), (200, {}, {"error": {"code": "maxlag"}}), None]
    server.troubles += [(200, {"Content-Length": 500}, b"cut short"), None, (404, {}, b"")]
    assert server.client.fetch("idea", tmp_path, most=2) == 1
    assert 40 < pauses[1] <= 70
    assert open_image(tmp_path / "idea" / credits_of(tmp_path / "idea")[0]["file"]).size == (9, 9)


@pytest.mark.parametrize(
    "troubles",
    [
        [(200, {}, {"error": {"code": "ratelimited"}})] * 5,
        [(200, {}, b"<html>")],
        [(429, {"Retry-After": 86400}, b"")],
        [None, None, (403, {}, b"")],
    ],
)
def test_a_failure_is_never_kept_as_no_images_and_the_next_run_resumes(tmp_path, server, troubles):
    server.troubles += troubles
    with pytest.raises(TropelensError):
        server.client.fetch("idea", tmp_path, most=2)
    assert server.client.fetch("idea", tmp_path, most=2) == 2
    assert [path for path, *_ in server.requests].count("/1.jpg") == 1
