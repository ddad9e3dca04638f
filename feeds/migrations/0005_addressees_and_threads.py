import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

# A reply to someone else gives its place in the day up to the entries after it.
FREE_PLACES = """
    CREATE TEMPORARY TABLE freed ON COMMIT DROP AS
    SELECT author_id, (created_at AT TIME ZONE 'UTC')::date AS day, array_agg(place_in_day) AS places
    FROM post WHERE parent_author_id <> author_id GROUP BY 1, 2;

    UPDATE post SET place_in_day = CASE WHEN parent_author_id <> post.author_id THEN 0
        ELSE place_in_day - (SELECT count(*) FROM unnest(places) AS place WHERE place < place_in_day) END
    FROM freed WHERE post.author_id = freed.author_id AND (created_at AT TIME ZONE 'UTC')::date = day;

    UPDATE post_tally SET places = greatest(tally.entries - coalesce(cardinality(freed.places), 0), 0)
    FROM post_tally AS tally LEFT JOIN freed USING (author_id, day) WHERE tally.id = post_tally.id;
"""
# Some apps compare ids as text, so from here on they all have 16 digits.
LENGTHEN_IDS = """
    SELECT setval(name, greatest(nextval(name), 1e15::bigint))
    FROM unnest('{post_id_seq, notification_id_seq}'::regclass[]) AS name
"""
UNCOUNT_BLOCKED_REPLIES = """
    WITH uncounted AS (
        UPDATE post SET is_counted = false FROM block
        WHERE account_id = parent_author_id AND target_id = author_id AND is_counted
        RETURNING post.id, parent_id
    ) SELECT parent_id AS id, count(*) INTO TEMPORARY lost FROM uncounted GROUP BY 1;

    UPDATE post SET reply_count = greatest(reply_count - count, 0) FROM lost WHERE post.id = lost.id;
    DROP TABLE lost;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_shardable_counts"),
        ("feeds", "0004_alt_text_and_language"),
        ("follows", "0002_site_features"),
    ]

    operations = [
        migrations.CreateModel(
            name="MutualsDeletion",
            fields=[
                (
                    "author",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="author",
                    ),
                ),
                (
                    "deleted_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="deleted"),
                ),
            ],
            options={
                "verbose_name": "deletion of a post for mutuals",
                "verbose_name_plural": "deletions of posts for mutuals",
                "db_table": "mutuals_deletion",
            },
        ),
        migrations.AddField(
            model_name="image",
            name="detached_at",
            field=models.DateTimeField(editable=False, null=True, verbose_name="left its post"),
        ),
        migrations.AddField(
            model_name="image",
            name="focus",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.FloatField(),
                db_default=[],
                default=list,
                editable=False,
                size=None,
            ),
        ),
        # Stored posts keep the audience that they were written for.
        migrations.AddField(
            model_name="post",
            name="admits_addressees",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AlterField(
            model_name="post",
            name="admits_addressees",
            field=models.BooleanField(db_default=True, default=True, editable=False),
        ),
        migrations.AddField(
            model_name="posttally",
            name="places",
            field=models.PositiveIntegerField(
                default=0, help_text="The entries that daily caps count.", verbose_name="places"
            ),
        ),
        migrations.CreateModel(
            name="DeletedReply",
            fields=[
                (
                    "id",
                    models.BigIntegerField(primary_key=True, serialize=False, verbose_name="post"),
                ),
                ("parent_id", models.BigIntegerField(verbose_name="in reply to post")),
            ],
            options={
                "verbose_name": "deleted reply",
                "verbose_name_plural": "deleted replies",
                "db_table": "deleted_reply",
                "indexes": [models.Index(fields=["parent_id", "id"], name="deleted_replies")],
            },
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("parent_author_id", None), _negated=True),
                fields=["author", "parent_author_id"],
                name="replies_to_account",
            ),
        ),
        migrations.RunSQL(UNCOUNT_BLOCKED_REPLIES),
        migrations.RunSQL(FREE_PLACES),
        migrations.RunSQL(LENGTHEN_IDS),
    ]
