"""A project tracker with users of its own, whose follows and feeds are kept by socialgraph."""
