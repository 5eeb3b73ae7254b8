"""The `report` command's HTML page. It only assembles what `analysis` and `charts` compute.

study           runs the analyses and orders the sections; read it first
model_sections  the sections about the model
data_sections   the sections about the data
page            the parts of a page, and their HTML
"""
