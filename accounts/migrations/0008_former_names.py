import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0007_session_backend"),
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="FormerName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=30, unique=True, verbose_name="username")),
                (
                    "given_up_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="given up"
                    ),
                ),
            ],
            options={
                "verbose_name": "former username",
                "verbose_name_plural": "former usernames",
                "db_table": "former_name",
            },
        ),
        migrations.AddField(
            model_name="user",
            name="wants_announcements",
            field=models.BooleanField(
                db_default=True,
                default=True,
                help_text="Those that the site's staff send by email.",
                verbose_name="send me announcements",
            ),
        ),
        migrations.AlterField(
            model_name="user",
            name="discoverable",
            field=models.BooleanField(
                db_default=True,
                default=True,
                help_text="In suggestions, starter packs and the list of members. Search finds you either way.",
                verbose_name="suggest me to others",
            ),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(
                condition=models.Q(("is_staff", True)), fields=["id"], name="account_staff"
            ),
        ),
        migrations.AddIndex(
            model_name="userstat",
            index=models.Index(
                models.OrderBy(models.F("last_post_at"), descending=True, nulls_last=True),
                models.OrderBy(models.F("user"), descending=True),
                name="stat_last_post",
            ),
        ),
        migrations.AddField(
            model_name="formername",
            name="account",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="account",
            ),
        ),
    ]
