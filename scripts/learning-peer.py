"""scikit-learn's tuned TF-IDF regression, on the texts of scripts/accuracy/learning.ts.

Usage: python scripts/learning-peer.py DATA_FOLDER

Words and pairs stand beside letter pieces, with IDF from all the texts and classes weighted equally.
The length of the pieces and C are chosen by cross-validation on the coded texts.
"""

import gzip
import hashlib
import json
import sys
import warnings

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV

TEXTS, CODED = 3000, 500
MOOD_SETS = "goemotions sb10k arsarcasm smp2020 wisesight turkcell sentipolc rusentiment jrte".split()
SETS = [
    ("text/sentiment-train", "label", [None]),
    ("languages/mood-train", "label", MOOD_SETS),
    ("languages/swearing", "vulgar", ["told-br", "offendes"]),
    ("languages/themes", "theme", ["crisislex", "tweet89"]),
]


def in_span_of_coded(vectors):
    """The regression's weights lie in the span of the coded texts, so this changes no result and is far quicker."""
    products = (vectors @ vectors[:CODED].T).toarray()
    values, axes = np.linalg.eigh(products[:CODED])
    return products @ (axes / np.sqrt(np.maximum(values, 1e-6)))


def tuned_f1(texts, labels):
    def vectors(**options):
        return TfidfVectorizer(sublinear_tf=True, min_df=2, **options).fit_transform(texts)

    words = vectors(ngram_range=(1, 2))
    searches = []
    for pieces in [(1, 5), (3, 5)]:
        features = in_span_of_coded(hstack([words, vectors(analyzer="char_wb", ngram_range=pieces)]).tocsr())
        regression = LogisticRegression(class_weight="balanced", max_iter=1000)
        search = GridSearchCV(regression, {"C": [0.3, 1, 5, 30]}, scoring="f1_macro", cv=5)
        searches.append((search.fit(features[:CODED], labels[:CODED]), features))
    best, features = max(searches, key=lambda each: each[0].best_score_)
    return f1_score(labels[CODED:], best.predict(features[CODED:]), labels=list(set(labels[CODED:])), average="macro")


# Some classes have fewer texts than there are folds.
warnings.filterwarnings("ignore", category=UserWarning)
for file, field, sets in SETS:
    rows = [json.loads(line) for line in gzip.open(f"{sys.argv[1]}/{file}.jsonl.gz", "rt")]
    for name in sets:
        label_of = {row["text"]: str(row[field]) for row in rows if row.get("set") == name}
        texts = sorted(label_of, key=lambda text: hashlib.md5(text.encode()).hexdigest())[:TEXTS]
        print(f"{name or 'semeval':12} {100 * tuned_f1(texts, [label_of[text] for text in texts]):.1f}", flush=True)
