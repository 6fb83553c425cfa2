"""The half of a student that weighs hashed words, pairs of words and pieces of words."""
from types import SimpleNamespace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

PENALTY = 0.6
STEPS = 40


def fit_regression(language):
    posts = language.training
    weighted = posts.answers * posts.weights[:, None]
    # A slot that falls unevenly among the classes is penalised less, as in Wang and Manning's NBSVM.
    counts = 5 + posts.slots.T @ weighted / posts.slots.data.mean()
    counts /= counts.sum(0)
    scale = (0.4 + np.log(counts.max(1) / counts.min(1)))[:, None].astype(np.float32)

    def loss_and_gradient(flat):
        weights = flat.reshape(-1, 3).astype(np.float32)
        slots, bias = weights[:-1], weights[-1]
        logs = log_softmax(posts.slots @ (slots * scale) + bias, axis=1)
        errors = np.exp(logs) * posts.weights[:, None] - weighted
        loss = -(weighted * logs).sum(dtype=float) + PENALTY / 2 * (slots**2).sum(dtype=float)
        return loss, np.vstack([posts.slots.T @ errors * scale + PENALTY * slots, errors.sum(0)]).ravel().astype(float)

    start = np.zeros(3 * (len(scale) + 1))
    fitted = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS, "maxcor": 5})
    weights = fitted.x.reshape(-1, 3)
    slots, bias = weights[:-1] * scale, weights[-1]
    return SimpleNamespace(slots=slots, bias=bias, logits=language.validation.slots @ slots + bias)
