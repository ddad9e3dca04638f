import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_site_features"),
        ("feeds", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Bookmark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("post_id", models.BigIntegerField(db_index=True, verbose_name="post")),
            ],
            options={
                "verbose_name": "bookmark",
                "verbose_name_plural": "bookmarks",
                "db_table": "bookmark",
            },
        ),
        migrations.CreateModel(
            name="DailyFigures",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(verbose_name="day")),
                (
                    "followers",
                    models.BigIntegerField(
                        help_text="At the day's end, if the count had changed.",
                        null=True,
                        verbose_name="followers",
                    ),
                ),
                ("views", models.BigIntegerField(db_default=0, default=0, verbose_name="views")),
            ],
            options={
                "verbose_name": "day's figures",
                "verbose_name_plural": "days' figures",
                "db_table": "daily_figures",
            },
        ),
        migrations.CreateModel(
            name="FollowerSketch",
            fields=[
                (
                    "account",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
                ("registers", models.BinaryField()),
                ("last_follow_id", models.BigIntegerField(verbose_name="last follow")),
                ("built_at", models.DateTimeField(verbose_name="built")),
            ],
            options={
                "verbose_name": "follower sketch",
                "verbose_name_plural": "follower sketches",
                "db_table": "follower_sketch",
            },
        ),
        migrations.CreateModel(
            name="ViewBucket",
            fields=[
                (
                    "slot",
                    models.SmallIntegerField(
                        primary_key=True, serialize=False, verbose_name="slot"
                    ),
                ),
                ("last_batch", models.CharField(max_length=32, verbose_name="last batch")),
            ],
            options={
                "verbose_name": "view bucket",
                "verbose_name_plural": "view buckets",
                "db_table": "view_bucket",
            },
        ),
        migrations.AddField(
            model_name="post",
            name="ref",
            field=models.CharField(db_default="", default="", editable=False, max_length=255),
        ),
        migrations.AddField(
            model_name="post",
            name="view_count",
            field=models.PositiveBigIntegerField(
                db_default=0, default=0, editable=False, verbose_name="views"
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="was_bookmarked",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AlterField(
            model_name="marker",
            name="timeline",
            field=models.CharField(
                choices=[
                    ("home", "home"),
                    ("notifications", "notifications"),
                    ("cleared", "notifications cleared"),
                    ("digest", "notifications mailed"),
                ],
                max_length=20,
                verbose_name="timeline",
            ),
        ),
        migrations.AddIndex(
            model_name="posttally",
            index=models.Index(fields=["day"], name="tally_by_day"),
        ),
        migrations.AddField(
            model_name="bookmark",
            name="account",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="account",
            ),
        ),
        migrations.AddField(
            model_name="dailyfigures",
            name="account",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="account",
            ),
        ),
        migrations.AddIndex(
            model_name="bookmark",
            index=models.Index(fields=["account", "id"], name="bookmark_by_account"),
        ),
        migrations.AddConstraint(
            model_name="bookmark",
            constraint=models.UniqueConstraint(fields=("account", "post_id"), name="bookmark_once"),
        ),
        migrations.AddConstraint(
            model_name="dailyfigures",
            constraint=models.UniqueConstraint(fields=("account", "day"), name="figures_of_a_day"),
        ),
    ]
