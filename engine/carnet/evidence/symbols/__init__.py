"""Finding the lines that define a name in a source file, for anchors such as `db.py::Pool.close`."""
