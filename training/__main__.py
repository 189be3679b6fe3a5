"""python -m training [gravity] [briefs] [chat]"""

import sys
from importlib import import_module

for name in sys.argv[1:] or ("gravity", "briefs", "chat"):
    import_module(f"training.{name}").train()
