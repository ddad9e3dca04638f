import re

import django.core.validators
from django.db import migrations, models

import core.text.fields


class Migration(migrations.Migration):
    dependencies = [
        ("feeds", "0003_reread_hashtags"),
    ]

    operations = [
        migrations.AlterField(
            model_name="image",
            name="description",
            field=core.text.fields.LineField(blank=True, max_length=1500, verbose_name="alt text"),
        ),
        migrations.AlterField(
            model_name="post",
            name="language",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                max_length=100,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A(\n    [a-z]{2,3} (-[a-z]{3}){0,3}               # The language: none has a longer code.\n    (-[a-z]{4})?                                  # Its script.\n    (-[a-z]{2} | -[0-9]{3})?                    # Its region.\n    (-[a-z0-9]{5,8} | -[0-9][a-z0-9]{3})*       # Variants.\n    (-[a-wyz0-9] (-[a-z0-9]{2,8})+)*              # Extensions.\n    (-x (-[a-z0-9]{1,8})+)?\n | x (-[a-z0-9]{1,8})+ | \n    en-GB-oed | sgn-(BE-FR|BE-NL|CH-DE)\n    | i-(ami|bnn|default|enochian|hak|klingon|lux|mingo|navajo|pwn|tao|tay|tsu)\n)\\Z",
                        "Give a language tag, such as en, es-419 or zh-Hant-TW.",
                        flags=re.RegexFlag["ASCII"]
                        | re.RegexFlag["IGNORECASE"]
                        | re.RegexFlag["VERBOSE"],
                    )
                ],
                verbose_name="language",
            ),
        ),
    ]
