from django.db import migrations

import core.text.fields


class Migration(migrations.Migration):
    dependencies = [
        ("follows", "0002_site_features"),
    ]

    operations = [
        migrations.AlterField(
            model_name="followlist",
            name="title",
            field=core.text.fields.LineField(max_length=100, verbose_name="title"),
        ),
        migrations.AlterField(
            model_name="importrow",
            name="title",
            field=core.text.fields.LineField(blank=True, max_length=100, verbose_name="list"),
        ),
    ]
