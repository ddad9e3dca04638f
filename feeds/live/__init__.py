"""What streams carry: `posts` and `people` judge the news for `listeners` on their `streams`."""
