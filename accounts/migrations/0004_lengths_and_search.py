from django.contrib.postgres.indexes import GinIndex, OpClass
from django.db import migrations, models

import accounts.search_text
import core.text.fields


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_shardable_counts"),
    ]

    operations = [
        # `Folded` gives other SQL than the index was built with, so the planner would not use it.
        migrations.RemoveIndex(model_name="user", name="account_search"),
        migrations.AlterField(
            model_name="servicekey",
            name="name",
            field=core.text.fields.LineField(max_length=60, verbose_name="name"),
        ),
        migrations.AlterField(
            model_name="user",
            name="bio",
            field=core.text.fields.MultilineField(
                blank=True, db_default="", default="", max_length=500, verbose_name="bio"
            ),
        ),
        migrations.AlterField(
            model_name="user",
            name="display_name",
            field=core.text.fields.LineField(
                blank=True, db_default="", default="", max_length=50, verbose_name="display name"
            ),
        ),
        migrations.AddIndex(
            model_name="user",
            index=GinIndex(
                OpClass(
                    accounts.search_text.Folded(models.F("username"), models.F("display_name")),
                    name="gin_trgm_ops",
                ),
                name="account_search",
            ),
        ),
    ]
