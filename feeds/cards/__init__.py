"""Link cards: what a post's first link says of itself, fetched once and stored with the post."""
