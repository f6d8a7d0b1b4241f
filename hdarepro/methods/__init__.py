"""The estimators.

    model = DCA(dim=20, random_state=0)
    model.fit(X_source, y_source, X_unlabeled=Xu, X_labeled=Xl, y_labeled=yl)
    model.predict(X_target)

`METHODS` maps the ids that configs use to the classes.
"""

from hdarepro.methods.base import Method
from hdarepro.methods.cca_softmax import CCASoftmax
from hdarepro.methods.cdls import CDLS
from hdarepro.methods.cdspp import CDSPP
from hdarepro.methods.dca import DCA
from hdarepro.methods.gfk import GFK
from hdarepro.methods.jcsl import JCSL
from hdarepro.methods.na import NA
from hdarepro.methods.pca_t import PCAT
from hdarepro.methods.sa import SA
from hdarepro.methods.shfa import SHFA
from hdarepro.methods.target_only import SVM, SelfTraining, Softmax
from hdarepro.methods.tca import SSTCA, TCA
from hdarepro.methods.tsl import TSL

__all__ = [
    "CDLS",
    "CDSPP",
    "DCA",
    "GFK",
    "JCSL",
    "METHODS",
    "NA",
    "PCAT",
    "SA",
    "SHFA",
    "SSTCA",
    "SVM",
    "TCA",
    "TSL",
    "CCASoftmax",
    "SelfTraining",
    "Softmax",
]

METHODS: dict[str, type[Method]] = {
    "svm": SVM,
    "softmax": Softmax,
    "self_training": SelfTraining,
    "cca_softmax": CCASoftmax,
    "shfa": SHFA,
    "cdls": CDLS,
    "dca": DCA,
    "cdspp": CDSPP,
    "na": NA,
    "pca_t": PCAT,
    "sa": SA,
    "gfk": GFK,
    "tca": TCA,
    "sstca": SSTCA,
    "tsl": TSL,
    "jcsl": JCSL,
}
