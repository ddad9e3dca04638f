"""What the site says of itself, who may read and join it, and how newcomers find their feet."""
