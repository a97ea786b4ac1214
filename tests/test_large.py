"""The shipped `large`. No test downloads its encoder, which has 1.4 GB."""

import os

import pytest
from conftest import run
from huggingface_hub import try_to_load_from_cache

import tropelens


@pytest.mark.skipif(
    not isinstance(try_to_load_from_cache("FacebookAI/roberta-large", "model.safetensors"), str),
    reason="roberta-large has not been downloaded",
)
def test_it_serves_the_same_api():
    doc = tropelens.load("large").scan("The town was drowning in debt. A man was drowning in the river.")
    assert (doc.model, [(t.lemma, t.pos, t.start) for t in doc.metaphors]) == (
        "large",
        [("drown", "VERB", 13)],
    )


def test_without_its_encoder_it_names_the_download_that_failed(tmp_path):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    result = run("scan", "--text", "Hope faded.", "--model", "large", env=offline)
    assert (result.returncode, "Could not download FacebookAI/roberta-large" in result.stderr) == (2, True)
