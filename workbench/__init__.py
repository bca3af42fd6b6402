"""The application: workspace, store, rounds, jobs, command line and site."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# Python started in a workspace takes its `guidelines` folder for our package, unless that is on the path too.
# In an editable install it is not.
if (_home := str(Path(__file__).parents[1])) not in sys.path:
    sys.path.append(_home)


def find_records(folder: str | Path = ".", /, **filters: object) -> "pd.DataFrame":
    """The records of the workspace in `folder` that fit the filters, with the fields that `export` writes.

    The filters are those of `workbench.search.query.Query`:

        find_records("my-project", material="PMMA", property="Tg", min=370, unit="K")
    """
    from workbench.search.frames import records_frame

    return records_frame(Path(folder).expanduser(), filters)
