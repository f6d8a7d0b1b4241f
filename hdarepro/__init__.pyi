from . import errors as errors
from . import methods as methods
from . import results as results
from .api.bibtex import bibtex as bibtex
from .api.compare import ComparedResults as ComparedResults
from .api.compare import compare as compare
from .api.compare import report as report
from .api.data import load_domain as load_domain
from .api.figures import figure as figure
from .api.methods import list_methods as list_methods
from .api.results import RunResult as RunResult
from .api.results import load as load
from .api.run import Study as Study
from .api.run import export_splits as export_splits
from .api.run import run as run
from .api.table import table as table
from .api.verify import verify as verify
from .prediction.fitting import fit as fit
from .prediction.fitting import predict as predict
from .prediction.model import Model as Model

__version__: str
