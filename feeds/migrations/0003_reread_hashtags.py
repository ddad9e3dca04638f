from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Q

from core.text.tokens import hashtags

BATCH = 2_000


def reread_hashtags(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """List each public post under the tags that it now shows.

    Mentions are not read again: that would open a post to someone whom it was not written for.
    """
    post, hashtag = apps.get_model("feeds", "Post"), apps.get_model("feeds", "Hashtag")
    has_sign = Q(text__contains="#") | Q(text__contains="\uff03")
    posts = post.objects.filter(has_sign, visibility="public").order_by("pk")
    last_id = 0
    while texts := dict(posts.filter(pk__gt=last_id).values_list("pk", "text")[:BATCH]):
        wanted = {(id, name) for id, text in texts.items() for name in hashtags(text)}
        stored = {
            (row.post_id, row.name): row.pk for row in hashtag.objects.filter(post_id__in=texts)
        }
        hashtag.objects.filter(pk__in=[stored[key] for key in stored.keys() - wanted]).delete()
        hashtag.objects.bulk_create(
            hashtag(post_id=id, name=name) for id, name in wanted - stored.keys()
        )
        last_id = max(texts)


class Migration(migrations.Migration):
    dependencies = [("feeds", "0002_site_features")]

    operations = [migrations.RunPython(reread_hashtags, migrations.RunPython.noop)]
