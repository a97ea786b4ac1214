"""Refit the pair method `best` in place, whenever `base` or the embedded space changes.

`python recipes/pairs_best.py` prints cross-validated figures; with `--test`, also those of the test sets.
"""

import sys

import numpy as np
from pairs_labels import development_pairs, split_moh
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold, cross_val_predict

from tropelens.data.catalogue import fetch
from tropelens.data.pairs import read_tsv_test
from tropelens.metrics import f1_interval, fit_threshold, precision_recall_f1
from tropelens.pairs import Scorer, Space, Vectors
from tropelens.pairs.best import Features, Stack, unit_vectors
from tropelens.pairs.lemmas import PairLemmatiser
from tropelens.pairs.queries import Query
from tropelens.pairs.space import EMBEDDED, THRESHOLDS
from tropelens.pairs.thresholds import save_thresholds
from tropelens.text.pairs import ADJECTIVE
from tropelens.visibility.concreteness import read_ratings


def linear(model: Ridge | LogisticRegression) -> list[float]:
    return np.r_[model.coef_.ravel(), model.intercept_].astype(float).round(4).tolist()


def concreteness(vectors: Vectors) -> list[float]:
    ratings = read_ratings(fetch("norms/Concreteness_ratings_Brysbaert_et_al_BRM.txt"))
    words = [word for word in vectors.keys if word in ratings]
    return linear(Ridge().fit(unit_vectors(vectors, words), [ratings[word] for word in words]))


def refit() -> None:
    space, pairs = Space.load(), development_pairs()
    lemmatise = PairLemmatiser(space)
    lemmas = lemmatise([Query(*pair) for pair in pairs])
    gold, predicates = np.array([p.is_metaphor for p in pairs]), np.array([p.predicate for p in lemmas])
    is_adjective = np.array([pair.relation == ADJECTIVE for pair in pairs])
    stack = Stack(lemmatise.detector.model.fingerprint, concreteness(space.linguistic), {})
    inputs, _ = Features.of(lemmas, space.linguistic, lemmatise.detector).inputs(stack.concreteness)
    for method, columns in inputs.items():
        for kind, is_of_kind in (("verb", ~is_adjective), ("adjective", is_adjective)):
            usable = is_of_kind & ~np.isnan(columns).any(1)
            x, y, model = columns[usable], gold[usable], LogisticRegression(C=0.5, max_iter=1000)
            if (method, kind) == ("best", "verb"):  # too few pairs to weigh each dimension of the vectors
                x[:, -2 * space.linguistic.rows(slice(0)).shape[1] :] = 0
            folds = GroupKFold(10).split(x, y, predicates[usable])  # so that the verb or adjective is new
            held_out = cross_val_predict(model, x, y, cv=folds, method="predict_proba")[:, 1]
            threshold = fit_threshold(y, held_out)
            space.thresholds.setdefault(method, {})[kind] = threshold
            stack.weights.setdefault(method, {})[kind] = linear(model.fit(x, y))
            f1 = precision_recall_f1(y, held_out >= threshold).f1
            print(f"{method}, {kind}: cross-validated F1 {f1:.1f} on {len(y)} pairs, threshold {threshold}")
    stack.save(EMBEDDED)
    save_thresholds(space.thresholds, EMBEDDED / THRESHOLDS)


def report() -> None:
    for name, pairs in (("TSV-TEST", read_tsv_test()), ("MOH", split_moh()[1])):
        gold, marked = [p.is_metaphor for p in pairs], [v.is_metaphor for v in Scorer().score(pairs)]
        figures = (*precision_recall_f1(gold, marked), *f1_interval(gold, marked, range(len(gold))))
        print(
            f"{name}, {len(pairs)} pairs:",
            "P {:.1f}, R {:.1f}, F1 {:.1f} ({:.1f} to {:.1f})".format(*figures),
        )


if __name__ == "__main__":
    refit()
    if "--test" in sys.argv:
        report()
