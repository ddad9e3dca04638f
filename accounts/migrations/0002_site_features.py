import django.contrib.postgres.indexes
import django.db.models.expressions
import django.db.models.functions.comparison
import django.db.models.functions.math
from django.db import migrations, models

import accounts.search_text


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0003_trigrams"),
        ("accounts", "0001_initial"),
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="discoverable",
            field=models.BooleanField(
                db_default=True,
                default=True,
                help_text="Either way, people can find you by name.",
                verbose_name="suggest me to others",
            ),
        ),
        migrations.AddField(
            model_name="userstat",
            name="fame",
            field=models.GeneratedField(
                db_persist=True,
                expression=django.db.models.functions.comparison.Cast(
                    django.db.models.expressions.CombinedExpression(
                        models.Value(4),
                        "*",
                        django.db.models.functions.math.Ln(
                            django.db.models.functions.comparison.Cast(
                                django.db.models.expressions.CombinedExpression(
                                    models.F("follower_count"), "+", models.Value(1)
                                ),
                                models.FloatField(),
                            )
                        ),
                    ),
                    models.SmallIntegerField(),
                ),
                output_field=models.SmallIntegerField(),
            ),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(
                condition=models.Q(
                    ("hides_lists", True),
                    models.Q(("state", "present"), _negated=True),
                    _connector="OR",
                ),
                fields=["id"],
                name="account_hidden",
            ),
        ),
        migrations.AddIndex(
            model_name="user",
            index=django.contrib.postgres.indexes.GinIndex(
                django.contrib.postgres.indexes.OpClass(
                    accounts.search_text.Folded(models.F("username"), models.F("display_name")),
                    name="gin_trgm_ops",
                ),
                name="account_search",
            ),
        ),
        migrations.AddIndex(
            model_name="userstat",
            index=models.Index(fields=["fame"], name="stat_fame"),
        ),
    ]
