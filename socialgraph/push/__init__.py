"""Web Push, for apps and for the site's own pages."""
