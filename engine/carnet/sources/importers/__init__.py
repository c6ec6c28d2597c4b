"""Importing other tools' memory, and folders of markdown.

`stores.find` gives a project's stores, `stores.survey` says what importing them would do, and `folder.take`
does it.
"""
