"""Trains the small models that ship. Usage: student.py WORK_FOLDER MODEL_FOLDER

The sums are those of shared/analysers/sentiment/model.ts: change both together.
"""
import base64
import gzip
import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import f1_score, recall_score

from convolution import fit_convolution
from examples import load_languages
from regression import fit_regression

# The version of shared/analysers/model-file.ts.
MODEL_VERSION = 1
# The two parts each learn the whole task, and are averaged.
REGRESSION_SHARE = 0.4


def quantised(weights, levels):
    """Whole numbers of steps. Fewer levels compress better, and the rare weight beyond them is cut."""
    step = float(np.quantile(np.abs(weights), 0.9999)) / levels
    values = np.clip(np.round(weights / step), -127, 127).astype(np.int8)
    return {"step": step, "bytes": base64.b64encode(values.tobytes()).decode()}


def against_neutral(weights):
    return weights[..., [0, 2]] - weights[..., [1]]


def listed(weights):
    return [round(float(weight), 4) for weight in np.ravel(weights)]


def write_model(language, regression, convolution, folder):
    rest = 1 - REGRESSION_SHARE
    model = {
        "version": MODEL_VERSION,
        "vocabulary": " ".join(language.vocabulary),
        "slots": quantised(against_neutral(regression.slots) * REGRESSION_SHARE, 31),
        "vectors": quantised(convolution.vectors, 24),
        "filters": listed(convolution.filters),
        "thresholds": listed(convolution.thresholds),
        "output": listed(against_neutral(convolution.output) * rest),
        "bias": listed(against_neutral(regression.bias * REGRESSION_SHARE + convolution.bias * rest)),
    }
    text = json.dumps(model, ensure_ascii=False, separators=(",", ":"))
    Path(folder, f"sentiment-{language.code}-model.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def report(language, logits):
    posts = language.validation
    for name in Counter(posts.sets):
        rows = posts.sets == name
        truth, answers = posts.labels[rows], logits[rows].argmax(1)
        scores = (100 * score(truth, answers, labels=np.unique(truth), average="macro") for score in (f1_score, recall_score))
        print(language.code, name, "macro F1 {:.1f}, mean recall {:.1f}".format(*scores))


def main(work, folder):
    torch.manual_seed(1)
    languages = load_languages(work)
    english = [language for language in languages if language.code == "en"]
    # English has labels enough to do better alone. The others gain by learning beside it.
    alone = fit_convolution(english, work, networks=3, dimensions=10, channels=12)
    together = fit_convolution(languages, work, networks=2, dimensions=14, channels=18)
    for language in languages:
        convolution = (together | alone)[language.code]
        regression = fit_regression(language)
        report(language, regression.logits * REGRESSION_SHARE + convolution.logits * (1 - REGRESSION_SHARE))
        write_model(language, regression, convolution, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
