"""What a careful user would fit instead of the default model. Each gives probabilities."""

import warnings

import numpy as np
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from ccsvm.svm.solver.threads import allowed_threads


def categories(frame):
    return frame.select_dtypes("category").columns.tolist()


def catboost(X, y):
    from catboost import CatBoostClassifier

    def coded(frame):
        return frame.assign(**{name: frame[name].cat.codes for name in categories(frame)})

    model = CatBoostClassifier(verbose=0, allow_writing_files=False, thread_count=allowed_threads())
    model.fit(coded(X), y, cat_features=categories(X))
    return lambda new: model.predict_proba(coded(new))[:, 1]


def lightgbm(X, y):
    """A rate of 0.03, rounds by early stopping on a fifth of the rows, and a refit on all."""
    import lightgbm

    def unnamed(frame):
        return frame.set_axis([f"x{i}" for i in range(frame.shape[1])], axis=1)

    settings = {"objective": "binary", "learning_rate": 0.03, "verbose": -1}
    settings["num_threads"] = allowed_threads()
    rows = lightgbm.Dataset(unnamed(X), y, params=settings, free_raw_data=False)
    parts = train_test_split(np.arange(len(y)), test_size=0.2, stratify=y, random_state=0)
    train, test = (rows.subset(sorted(part)) for part in parts)
    stop = lightgbm.early_stopping(50, verbose=False)
    rounds = lightgbm.train(settings, train, 3000, [test], callbacks=[stop]).best_iteration
    model = lightgbm.train(settings, rows, rounds)
    return lambda new: model.predict(unnamed(new))


def linear_encoder():
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    indicators = OneHotEncoder(handle_unknown="ignore", max_categories=200, sparse_output=False)
    return make_column_transformer(
        (indicators, make_column_selector(dtype_include="category")), remainder=numbers
    )


def logistic(X, y):
    folds = StratifiedKFold(3, shuffle=True, random_state=0)  # some files are sorted
    search = LogisticRegressionCV(
        Cs=np.logspace(-4, 2, 13), cv=folds, scoring="neg_log_loss", solver="newton-cholesky"
    )
    with warnings.catch_warnings(action="ignore"):
        model = make_pipeline(linear_encoder(), search).fit(X, y)
    return lambda new: model.predict_proba(new)[:, 1]


def empulse(kind, X, y, costs):
    """empulse's CSBoost or CSLogit, which learn from each row's costs."""
    from empulse.models import CSBoostClassifier, CSLogitClassifier

    model = {"boost": CSBoostClassifier, "logit": CSLogitClassifier}[kind]()
    encoder = linear_encoder().fit(X)
    named = {f"{name.removeprefix('cost_')}_cost": cost for name, cost in costs.items()}
    with warnings.catch_warnings(action="ignore"):
        model.fit(encoder.transform(X), y, **named)
    return lambda new: model.predict_proba(encoder.transform(new))[:, 1]
