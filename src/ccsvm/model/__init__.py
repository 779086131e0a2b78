"""A model for a user's table: training it, its file, and scoring new rows."""

from ccsvm.model.model import Model
from ccsvm.model.scoring import Scorer
from ccsvm.model.storage import check_replaceable, load_model, save_model
from ccsvm.model.training import saveable_method, train_model

__all__ = [
    "Model",
    "Scorer",
    "check_replaceable",
    "load_model",
    "save_model",
    "saveable_method",
    "train_model",
]
