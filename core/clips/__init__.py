"""Video, animations and audio."""
