"""The teacher as an ONNX model, which is quicker to run. Its folder also serves as a model for the product."""
import json
import pickle
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from scipy.special import softmax
from transformers import AutoTokenizer

from corpus import CLASSES, as_teacher_reads
from teacher import ENCODER, MOST_TOKENS, Teacher

TOKENS_A_BATCH = 512


def export(work):
    folder = Path(work, "teacher")
    (folder / "onnx").mkdir(parents=True, exist_ok=True)
    teacher = Teacher().eval()
    teacher.load_state_dict(torch.load(Path(work, "teacher.pt")))
    teacher.encoder.set_attn_implementation("eager")
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    tokenizer.save_pretrained(folder)
    config = teacher.encoder.config
    config.architectures = ["BertForSequenceClassification"]
    config.id2label = dict(enumerate(CLASSES))
    config.label2id = {name: at for at, name in enumerate(CLASSES)}
    config.save_pretrained(folder)
    example = tokenizer(["an example", "and a longer example"], padding=True, return_tensors="pt")
    inputs = ["input_ids", "attention_mask"]
    torch.onnx.export(
        teacher,
        tuple(example[name] for name in inputs),
        folder / "onnx/model.onnx",
        input_names=inputs,
        output_names=["logits", "vector"],
        dynamic_axes={**{name: {0: "posts", 1: "tokens"} for name in inputs}, "logits": {0: "posts"}, "vector": {0: "posts"}},
        dynamo=False,
    )
    quantize_dynamic(folder / "onnx/model.onnx", folder / "onnx/model_quantized.onnx", per_channel=True, reduce_range=True)
    pieces = sorted(tokenizer.get_vocab().items(), key=lambda entry: entry[1])
    Path(work, "pieces.json").write_text(json.dumps([piece for piece, _ in pieces]))


def run_teacher(texts, work):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(Path(work, "teacher/onnx/model_quantized.onnx"), options)
    tokenizer = AutoTokenizer.from_pretrained(Path(work, "teacher"))
    rows = tokenizer(list(map(as_teacher_reads, texts)), truncation=True, max_length=MOST_TOKENS)["input_ids"]
    logits, vectors = (np.zeros((len(rows), out.shape[1]), np.float32) for out in session.get_outputs())
    lengths = np.array([len(row) for row in rows])
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for batch in np.array_split(alike, -(-len(alike) * length // TOKENS_A_BATCH)):
            ids = np.array([rows[at] for at in batch])
            logits[batch], vectors[batch] = session.run(None, {"input_ids": ids, "attention_mask": np.ones_like(ids)})
    return np.hstack([softmax(logits, axis=1), vectors]).astype(np.float16)


def judged(texts, work, name):
    """Each text's chance of each class, and its vector. They are kept under `name`, so that a second run is quick."""
    cache = Path(work, f"judged-{name}.pickle")
    known = pickle.loads(cache.read_bytes()) if cache.exists() else {}
    if new := sorted(set(texts) - known.keys()):
        known |= zip(new, run_teacher(new, work))
        cache.write_bytes(pickle.dumps(known))
    rows = np.array([known[text] for text in texts], np.float32, ndmin=2)
    return rows[:, : len(CLASSES)], rows[:, len(CLASSES) :]
