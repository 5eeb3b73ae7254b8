"""The lessons as HTML, for the pages of `dslr learn` and `dslr play`.

The Markdown in docs/lessons is the only source. The converters support only the syntax that the
lessons use and raise ValueError for any other, so a test fails before a reader sees raw markup.

    tex       TeX to MathML
    markdown  Markdown to HTML
    lessons   the table of contents and the lessons, with links, figures, listings and demos
"""
