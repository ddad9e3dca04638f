from django.db import migrations

import core.text.fields


class Migration(migrations.Migration):
    dependencies = [
        ("site", "0002_site_features"),
    ]

    operations = [
        migrations.AlterField(
            model_name="invitation",
            name="note",
            field=core.text.fields.LineField(blank=True, max_length=100, verbose_name="note"),
        ),
        migrations.AlterField(
            model_name="report",
            name="comment",
            field=core.text.fields.MultilineField(
                blank=True, max_length=1000, verbose_name="comment"
            ),
        ),
        migrations.AlterField(
            model_name="signuprequest",
            name="reason",
            field=core.text.fields.MultilineField(max_length=500, verbose_name="reason"),
        ),
        migrations.AlterField(
            model_name="siteprofile",
            name="description",
            field=core.text.fields.MultilineField(
                blank=True, max_length=500, verbose_name="description"
            ),
        ),
        migrations.AlterField(
            model_name="siteprofile",
            name="name",
            field=core.text.fields.LineField(
                default="socialgraph", max_length=40, verbose_name="name"
            ),
        ),
        migrations.AlterField(
            model_name="siteprofile",
            name="rules",
            field=core.text.fields.MultilineField(
                blank=True, help_text="One on each line.", max_length=5000, verbose_name="rules"
            ),
        ),
        migrations.AlterField(
            model_name="siteprofile",
            name="terms",
            field=core.text.fields.MultilineField(
                blank=True, max_length=50000, verbose_name="terms"
            ),
        ),
    ]
