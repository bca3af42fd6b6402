"""Choosing the abstracts of a round."""

import json

from workbench.workspace import Workspace


def pick_unlabelled(workspace: Workspace, size: int) -> list[int]:
    """At random, the ontology's candidates first. Never a paper that was labelled or handed out in any variant."""
    rows = workspace.db.execute(
        """with taken as (
            select coalesce(variant_of, key) as paper from documents where key in (
                select document from current_annotations
                union select document from assignments where state != 'withdrawn'
                union select document from splits
            )
        )
        select key from corpus where key not in taken
        order by text glob '*[0-9]*' and exists (select 1 from json_each(?) where text like '%' || value || '%') desc,
            random()
        limit ?""",
        (json.dumps(workspace.guidelines.ontology.candidate_words or [""]), size),
    )
    return [key for (key,) in rows]
