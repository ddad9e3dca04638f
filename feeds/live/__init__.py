"""What streams carry: `posts`, `messages` and `people` judge the news for `listeners`."""
