"""Read a CSV file into a Table of columns, derive new columns, and write CSV.

Read first:
    table       Table, a list of named columns
    column      one column, parsed as numbers or as labels, and the inference of its kind
    reader      `read_csv`

Parsing files as people really save them:
    rows        split a file into its header and chunks of rows
    layout      detect the delimiter, the header, description rows and footnotes
    totals      drop total rows and empty rows
    numbers     parse numbers, units and missing-value markers
    labels      normalize, match and sort labels
    dates       parse dates and times
    times       convert a column of dates or times to numbers

Formulas:
    formula     parse a formula, such as log(x+1) or Year>=2005
    derived     evaluate a formula as a column
    filtering   select the rows that satisfy a condition

Other sources, and output:
    convert     convert lists, dictionaries, arrays and DataFrames to a Table
    values      a column of Python values
    pairs       join lists of pairs to a table of features
    union_find  connected components
    samples     invented data sets
    hogwarts    constants of the Hogwarts data set
    writer      write CSV that is safe to open in a spreadsheet
"""
