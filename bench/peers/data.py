"""The same follows, posts and tokens, in the peers' own tables."""

import os
import subprocess
import sys

from accounts.counts import services as counts
from accounts.counts.selectors import hot_account_ids, read_counts
from bench.support.cast import Cast
from core import outbox
from core.db import sql

PEER_SETTINGS = "bench.peer_site.settings"

_TYPE = "(SELECT id FROM django_content_type WHERE app_label = '{}' AND model = '{}')"
_USER, _POST = _TYPE.format("accounts", "user"), _TYPE.format("feeds", "post")
_COPY = f"""
    SET LOCAL session_replication_role = replica;
    INSERT INTO friendship_follow (follower_id, followee_id, created)
    SELECT follower_id, followee_id, created_at FROM follow ORDER BY follow.id;
    INSERT INTO actstream_follow (user_id, content_type_id, object_id, actor_only, flag, started)
    SELECT follower_id, {_USER}, followee_id, true, '', created_at FROM follow
    ORDER BY follow.id;
    INSERT INTO actstream_action (
        actor_content_type_id, actor_object_id, verb, action_object_content_type_id,
        action_object_object_id, timestamp, public
    ) SELECT {_USER}, author_id, 'posted', {_POST}, id, created_at, true FROM post
    ORDER BY post.id;
"""
# DRF's column holds 40 characters, and our tokens have 64.
_TOKENS = """
    INSERT INTO authtoken_token (user_id, key, created)
    SELECT *, now() FROM unnest(%s::bigint[], %s::text[])
"""


def copy_for_peers(cast: Cast) -> None:
    command = [sys.executable, "-m", "django", "migrate", "--verbosity=0", "--skip-checks"]
    subprocess.run(command, env=os.environ | {"DJANGO_SETTINGS_MODULE": PEER_SETTINGS}, check=True)
    sql.execute(_COPY)
    empty_buckets()
    sql.execute("ALTER TABLE authtoken_token ALTER key TYPE varchar(64)")
    sql.execute(_TOKENS, sql.columns(cast.tokens.items()))
    sql.execute("VACUUM ANALYZE")
    sql.execute("CHECKPOINT")


def empty_buckets() -> None:
    """The peers read a count from one row, so a hot account's must all be there."""
    with outbox.atomic(outbox.SITE):
        for id, held in read_counts(list(hot_account_ids())).items():
            counts.correct(id, "followers", held.followers)
