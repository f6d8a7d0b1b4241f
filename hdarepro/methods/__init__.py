"""The estimators.

    model = DCA(dim=20, random_state=0)
    model.fit(X_source, y_source, X_unlabeled=Xu, X_labeled=Xl, y_labeled=yl)
    model.predict(X_target)

`METHODS` maps the ids that configs use to the classes.
"""

from hdarepro.methods.base import Method

# The registry: one line a method, in the order in which they are listed.
# isort: off
from hdarepro.methods.svm import SVM as SVM
from hdarepro.methods.softmax import Softmax as Softmax
from hdarepro.methods.self_training import SelfTraining as SelfTraining
from hdarepro.methods.poisson import Poisson as Poisson
from hdarepro.methods.cca_softmax import CCASoftmax as CCASoftmax
from hdarepro.methods.shfa import SHFA as SHFA
from hdarepro.methods.cdls import CDLS as CDLS
from hdarepro.methods.dca import DCA as DCA
from hdarepro.methods.cdspp import CDSPP as CDSPP
from hdarepro.methods.na import NA as NA
from hdarepro.methods.pca_t import PCAT as PCAT
from hdarepro.methods.sa import SA as SA
from hdarepro.methods.gfk import GFK as GFK
from hdarepro.methods.tca import TCA as TCA
from hdarepro.methods.sstca import SSTCA as SSTCA
from hdarepro.methods.tsl import TSL as TSL
from hdarepro.methods.jcsl import JCSL as JCSL
from hdarepro.methods.nn import NearestNeighbor as NearestNeighbor
from hdarepro.methods.jda import JDA as JDA
from hdarepro.methods.jgsa import JGSA as JGSA
from hdarepro.methods.meda import MEDA as MEDA
from hdarepro.methods.coral import CORAL as CORAL
from hdarepro.methods.easytl import EasyTL as EasyTL
from hdarepro.methods.spl import SPL as SPL
from hdarepro.methods.vote import Vote as Vote
from hdarepro.methods.gjda import GJDA as GJDA
from hdarepro.methods.mmdt import MMDT as MMDT
from hdarepro.methods.hfa import HFA as HFA
from hdarepro.methods.stn import STN as STN
from hdarepro.methods.ddacl import DDACL as DDACL
from hdarepro.methods.kpgrl import KPGRL as KPGRL
# isort: on

METHODS: dict[str, type[Method]] = {
    imported.id: imported
    for imported in list(globals().values())
    if isinstance(imported, type) and issubclass(imported, Method) and imported is not Method
}

__all__ = ["METHODS", *(cls.__name__ for cls in METHODS.values())]
