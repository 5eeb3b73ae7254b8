"""The server of `dslr learn --serve`: the course page, with editors that run in this Python.

transport  HTTP on the loopback address, and the checks that admit only the server's own page
app        the page, and the actions that it requests
editing    reads and replaces one function of the workbook
process    starts and stops a worker process, and collects its output
worker     runs examples, inside that process
server.js  adds the editors to the page that `dslr learn` writes
"""
