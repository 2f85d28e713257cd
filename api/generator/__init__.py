"""Turns the protos into all that follows from them.

`load` reads them into the model of `schema`, with the `notes` of their comments, and `settings`
holds each note to its field. Every other module is an emitter, from that model to the text of
files. docs/settings.md has the grammar of notes.
"""
