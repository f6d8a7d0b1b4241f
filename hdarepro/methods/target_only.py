"""The baselines that never see the source, under one name."""

from hdarepro.methods.base import TargetOnly
from hdarepro.methods.self_training import SelfTraining
from hdarepro.methods.softmax import Softmax
from hdarepro.methods.svm import SVM

__all__ = ["SVM", "SelfTraining", "Softmax", "TargetOnly"]
