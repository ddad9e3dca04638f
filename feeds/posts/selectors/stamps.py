from datetime import datetime

from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.quotes import quote_in


def stamp(post: LoadedPost) -> str:
    """It changes when a page should show the post anew: before the dot, more than its buttons."""
    folds = "".join(sorted({each.action[0].upper() for each in post.folded_by}))
    row = (post := post.original_or_self).row
    content = version(row.edited_at) + folds + ("c" if post.card else "")
    content += "e" if post.poll and post.poll.has_ended else ""
    content += f"t{len(post.topics)}{post.audience[0]}" if post.topics else ""
    if quote := quote_in(post):
        content += quote.state[0] + version(quote.post.row.edited_at if quote.post else None)
    return f"{content}.{row.reply_count}"


def version(edited_at: datetime | None) -> str:
    return f"{edited_at.timestamp() * 1e6:.0f}" if edited_at else ""
