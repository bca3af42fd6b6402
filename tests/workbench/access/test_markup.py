import re

from annotation.documents import Span
from workbench.site.display import highlight


def test_highlighted_text_stays_text(app):
    with app.test_request_context():
        html = highlight("<b>PS</b> T_{<i>}", [Span(3, 5, "POLYMER")])
    assert re.sub("<mark[^>]*>", "<mark>", html) == "&lt;b&gt;<mark>PS</mark>&lt;/b&gt; T<sub>&lt;i&gt;</sub>"
