"""The real sentence encoder, from the hub and from a folder."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from support import PARTLY_LABELLED, TICKETS, TICKETS_PARTLY, records

from weka_ebal.data.text_features.embeddings import DEFAULT_MODEL, SentenceEncoder
from weka_ebal.errors import DownloadError

LABEL = ("label", TICKETS_PARTLY, "-o", "out.csv")


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WEKA_EBAL_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def encoder():
    try:
        return SentenceEncoder(DEFAULT_MODEL)
    except DownloadError:
        pytest.skip("the model hub cannot be reached")


@pytest.fixture
def folder(encoder):
    Path("mine").mkdir()
    shutil.copy(encoder._tokenizer_file, "mine/tokenizer.json")
    shutil.copy(encoder._network_file, "mine/model.onnx")
    return Path("mine")


def test_embeddings_label_the_sample_and_predict_repeats_it(ebal, encoder):
    ebal("label", "--embeddings", *LABEL[1:], "--details", "--model", "m.model")
    pairs = zip(records("out.csv"), records(TICKETS), strict=True)
    assert np.mean([found["topic"] == true["topic"] for found, true in pairs]) > 0.92
    shutil.rmtree("cache/embeddings")
    ebal("predict", "m.model", TICKETS_PARTLY, "-o", "again.csv", "--details")
    for name in ("topic", "label_confidence"):
        assert [r[name] for r in records("again.csv")] == [r[name] for r in records("out.csv")]


def test_the_cache_gives_the_same_vectors_and_holds_no_text(encoder):
    texts, steps = ["a secret sentence", "", "\ud800 é"], []
    first = encoder(texts, lambda *step: steps.append(step))
    assert np.array_equal(encoder(texts[::-1], lambda *step: steps.append(step))[::-1], first)
    assert len(steps) == 1
    (stored,) = Path("cache/embeddings").iterdir()
    assert b"secret" not in stored.read_bytes()
    stored.write_bytes(b"no database" * 100)
    assert np.array_equal(encoder(texts), first)


def test_any_other_encoder_must_be_named_again_and_be_the_same(ebal, folder):
    with (folder / "tokenizer.json").open("a") as file:
        file.write("\n")
    ebal(*LABEL, "--model", "m.model", "--embeddings", folder, "--method", "supervised")
    predict = ("predict", "m.model", TICKETS_PARTLY, "-o", "again.csv")
    assert "--embeddings mine" in ebal(*predict, status=2).err
    assert "not the sentence encoder" in ebal(*predict, "--embeddings", status=2).err
    ebal(*predict, "--embeddings", folder)
    assert records("again.csv") == records("out.csv")


def test_what_cannot_be_embedded_says_what_to_do(ebal, folder, monkeypatch):
    numbers = ("label", PARTLY_LABELLED, "-o", "out.csv", "--embeddings", folder)
    assert "Leave out --embeddings" in ebal(*numbers, status=2).err
    (folder / "model.onnx").write_text("no network")
    assert "does not load" in ebal(*LABEL, "--embeddings", folder, status=2).err
    assert "neither a folder" in ebal(*LABEL, "--embeddings", "./no/such/folder", status=2).err
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert '".[embeddings]"' in ebal(*LABEL, "--embeddings", status=2).err
    assert not Path("out.csv").exists()
