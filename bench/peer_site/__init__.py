"""A minimal DRF site on django-friendship, django-activity-stream and the plain ORM.

It shares our database, so the plain ORM reads our own tables, with their indexes and stored counts.
"""
