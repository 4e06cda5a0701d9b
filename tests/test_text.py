"""Learning from text: what counts as text, its features, and models that hold them."""

import io
import json
import pickle
import uuid
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import TICKETS, TICKETS_PARTLY, in_new_process, records, save_csv, saved

from weka_ebal import AutoClassifier, ReadOptions, label_file, predict_file, run_experiment
from weka_ebal.data.columns.cells import Cells
from weka_ebal.data.encoder import fit_columns
from weka_ebal.data.formats.frames import frame_sheet
from weka_ebal.data.text_features.space import TextSpace
from weka_ebal.table import Documents

pytestmark = pytest.mark.filterwarnings("ignore::weka_ebal.DataWarning")
TRUTH = [row["topic"] for row in records(TICKETS)]
MESSAGES = [row["message"] for row in records(TICKETS)]


def share_right(labels):
    return np.mean([a == b for n, (a, b) in enumerate(zip(labels, TRUTH, strict=True)) if n % 4])


def column(kind):
    random = np.random.RandomState(0)

    def pick(text):
        return random.choice(text.split())

    def letters(count, alphabet="abcdefghijklmnopqrstuvwxyz"):
        return "".join(random.choice(list(alphabet), count))

    make = {
        "sentences": lambda n: MESSAGES[n % 120],
        "merchants": lambda n: f"{pick('TESCO SHELL AMZN*MKTP UBER LIDL')}#{random.randint(9999)}",
        "three merchants": lambda n: f"POS {pick('TESCO SHELL UBER')} {random.randint(9999)}",
        "job titles": lambda n: (
            pick("senior junior lead head acting trainee chief")
            + " "
            + pick("nurse cook driver clerk welder tutor pilot")
        ),
        "chinese": lambda n: letters(9, "我的订单还没有到退款密码登录坏了"),
        "hindi": lambda n: " ".join(
            pick("मेरा पैसा वापस दो पासवर्ड भूल गया सामान नहीं आया") for _ in "1234"
        ),
        "serials": lambda n: f"INV-{n:05}",
        "numbered": lambda n: f"Customer {n}",
        "uuids": lambda n: str(uuid.UUID(bytes=random.bytes(16))),
        "hashes": lambda n: random.bytes(10).hex(),
        "tokens": lambda n: letters(
            20, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
        ),
        "plates": lambda n: f"{letters(2).upper()}{n:04}",
        "towns": lambda n: "abcdefgh"[n % 8] + "uvwxyz"[n // 8 % 6] + "ton",
        "few phrases": lambda n: MESSAGES[n % 6],
    }[kind]
    return [make(n) for n in range(300)]


@pytest.mark.parametrize(
    ("kinds", "use"),
    [
        (("sentences", "merchants", "three merchants", "job titles", "chinese", "hindi"), "text"),
        (("serials", "numbered", "uuids", "hashes", "tokens", "plates"), "an identifier"),
        (("towns", "few phrases"), "categories"),
    ],
)
def test_text_is_told_from_identifiers_and_categories(kinds, use):
    frame = pd.DataFrame({kind: column(kind) for kind in kinds}).assign(size=0.5)
    cells = Cells(frame_sheet(frame, list(frame)), ReadOptions())
    fitted = fit_columns(cells, cells.sheet.columns)
    uses = {one.name: one.kind for one in fitted.encoders} | fitted.left_out
    assert uses == dict.fromkeys(kinds, use) | {"size": "numbers"}


@settings(max_examples=25)
@given(st.lists(st.text(max_size=30) | st.sampled_from(MESSAGES), min_size=1, max_size=8))
def test_a_texts_features_depend_on_no_other_text(texts):
    space = TextSpace.fitted(Documents(["a", *texts[1:], *MESSAGES[: len(texts) - 1]]))
    together = space.views(Documents(texts))
    assert np.isfinite(together["latent"]).all()
    for row, text in enumerate(texts):
        alone = space.views(Documents([text]))
        assert np.array_equal(alone["latent"][0], together["latent"][row])
        assert (alone["terms"] != together["terms"][[row]]).nnz == 0


def test_a_saved_model_gives_the_labels_of_label_in_any_batch(ebal):
    result = ebal("label", TICKETS_PARTLY, "-o", "out.csv", "--details", "--model", "m.model")
    assert "1 with text ('message')" in result.err
    assert "'ticket' (an identifier)" in result.err
    labelled = records("out.csv")
    assert share_right([row["topic"] for row in labelled]) > 0.65
    some = [row for row in labelled if row["label_source"] == "predicted"][::-7]
    save_csv(
        [["message", "channel"], *([row["message"], row["channel"]] for row in some)], "new.csv"
    )
    ebal("predict", "m.model", "new.csv", "-o", "again.csv", "--details")
    for name in ("topic", "label_confidence"):
        assert [row[name] for row in records("again.csv")] == [row[name] for row in some]


def test_every_format_and_a_frame_give_the_same_labels():
    frame = pd.read_csv(TICKETS_PARTLY)
    frame.to_excel("in.xlsx", index=False)
    quoted = (
        ",".join(f'"{c}"' if c else "?" for c in (m.replace('"', '\\"'), t))
        for m, t in zip(frame.message, frame.topic.fillna(""), strict=True)
    )
    classes = ",".join(f'"{name}"' for name in sorted(set(TRUTH)))
    head = f"@relation r\n@attribute message string\n@attribute topic {{{classes}}}\n@data\n"
    saved("in.arff", head + "\n".join(quoted))
    alone = ReadOptions(ignore="channel")
    expected = label_file(TICKETS_PARTLY, "out.csv", read_options=alone).labels
    assert label_file("in.xlsx", "out.xlsx", read_options=alone).labels == expected
    assert label_file("in.arff", "out.arff", jobs=1).labels == expected
    model = AutoClassifier().fit(frame[["message"]], frame.topic)
    assert model.transduction_.tolist() == expected
    copy = pickle.loads(pickle.dumps(model))
    assert np.array_equal(
        copy.predict_proba(frame[["message"]]), model.predict_proba(frame[["message"]])
    )


def test_unlabelled_rows_teach_words_that_no_labelled_row_has():
    random = np.random.RandomState(0)
    topics = ["猫狗鸟鱼马牛羊猪", "红黄蓝绿紫黑白灰"]
    texts = ["".join(random.choice(list(topics[n % 2]), 4)) for n in range(200)]
    X = np.array(
        [["猫狗"], ["红黄"], ["狗猫猫"], ["黄红红"], *([text] for text in texts)], dtype=object
    )
    y = [0, 1, 0, 1, *[-1] * 200]
    model = AutoClassifier(unlabelled=-1).fit(X, y)
    assert model.predict([["马牛羊"], ["紫黑白"], ["猪鱼"], ["灰蓝"]]).tolist() == [0, 1, 0, 1]


def test_the_other_commands_and_methods_use_the_text(ebal):
    ebal("label", TICKETS_PARTLY, "-o", "out.csv", "--method", "ebal-v2", "--model", "m.model")
    assert all(predict_file("m.model", TICKETS_PARTLY, "again.csv").labels)
    assert "Verdict" in ebal("diagnose", TICKETS_PARTLY, "--ignore", "channel").out
    ebal("suggest", TICKETS_PARTLY, "-o", "ask.csv", "--budget", 5, "--ignore", "channel")
    assert len(records("ask.csv")) == 5


def test_the_user_has_the_last_word_on_a_column():
    options = ReadOptions(text="channel", nominal="message")
    columns = label_file(TICKETS_PARTLY, "out.csv", "supervised", read_options=options).file.columns
    assert columns == {"channel": "text", "message": "categories"}


def test_an_experiment_fits_the_features_without_the_test_rows(monkeypatch):
    seen, fitted = [], TextSpace.fitted
    monkeypatch.setattr(TextSpace, "fitted", lambda d: seen.append(set(d.texts)) or fitted(d))
    result = run_experiment(TICKETS, "auto", folds=2, repeats=1, labelled=0.5)
    assert result.summary.accuracy[0] > 60
    assert [len(texts) for texts in seen] == [60, 60]
    assert not seen[0] & seen[1]


def rewritten(path, change):
    content = Path(path).read_bytes()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
        start = archive.infolist()[0].header_offset
    note = json.loads(parts["weka_ebal.json"])
    change(note, parts)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, part in (parts | {"weka_ebal.json": json.dumps(note)}).items():
            archive.writestr(name, part)
    Path("changed.model").write_bytes(content[:start] + buffer.getvalue())
    return "changed.model"


def test_a_model_file_holds_only_data_and_asks_for_nothing(ebal):
    ebal("label", TICKETS_PARTLY, "-o", "out.csv", "--model", "m.model")

    def refusal(change):
        model = rewritten("m.model", change)
        return ebal("predict", model, TICKETS_PARTLY, "-o", "again.csv", status=2).err

    np.save(pickled := io.BytesIO(), np.array([{}]), allow_pickle=True)
    assert "damaged" in refusal(lambda _, parts: parts.update({"axes.npy": pickled.getvalue()}))
    assert "damaged" in refusal(lambda note, _: note["text"]["words"].pop())
    assert "damaged" in refusal(
        lambda note, _: note["members"]["viewpoints"][0].update(view="other")
    )
    assert "newer format" in refusal(lambda note, _: note.update(format=3))
    named = refusal(lambda note, _: note["text"].update(embeddings=[str(Path.cwd()), "0" * 64]))
    assert "used only if you name it" in named
    assert not Path("again.csv").exists()


def test_the_papers_pool_is_not_drowned_by_the_weak_features_of_noisy_text(ebal):
    random = np.random.RandomState(0)
    shops = {"food": ["TESCO STORES", "LIDL GB"], "travel": ["TRAINLINE", "SHELL"]}
    shops |= {"bills": ["BRITISH GAS", "THAMES WATER"]}
    truth = random.choice(list(shops), 300)
    lines = [f"{random.choice(shops[kind])} {random.randint(9999)} LEEDS" for kind in truth]
    kinds = np.where(np.arange(300) % 8, "", truth)
    pd.DataFrame({"line": lines, "kind": kinds}).to_csv("in.csv", index=False)
    ebal("label", "in.csv", "-o", "out.csv", "--method", "ebal-v2", "--model", "m.model")
    assert (pd.read_csv("out.csv").kind == truth).mean() > 0.9
    ebal("predict", "m.model", "in.csv", "-o", "again.csv")
    assert (pd.read_csv("again.csv").kind == truth).mean() > 0.9


@pytest.mark.every_java
def test_text_gets_the_same_labels_on_the_authors_weka(ebal):
    in_new_process("label", TICKETS_PARTLY, "-o", "old.csv", "--weka", "3.9.3")
    ebal("label", TICKETS_PARTLY, "-o", "new.csv")
    assert (pd.read_csv("old.csv").topic == pd.read_csv("new.csv").topic).mean() > 0.95
