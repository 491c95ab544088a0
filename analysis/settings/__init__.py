"""Every setting, declared once. Released keys and values are kept, because links hold them."""

from analysis.settings.boosting import *
from analysis.settings.common import *
from analysis.settings.counting import *
from analysis.settings.data import *
from analysis.settings.deciding import *
from analysis.settings.linear import *
from analysis.settings.opened import *
from analysis.settings.reading import *
from analysis.settings.reporting import *
from analysis.settings.scoring import *
