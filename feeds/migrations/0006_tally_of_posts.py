from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("feeds", "0005_addressees_and_threads")]

    operations = [
        migrations.RenameField("posttally", "entries", "posts"),
        migrations.AlterField(
            "posttally", "posts", models.PositiveIntegerField(verbose_name="posts")
        ),
        migrations.AlterField(
            "posttally",
            "places",
            models.PositiveIntegerField(
                default=0, help_text="The posts that daily caps count.", verbose_name="places"
            ),
        ),
    ]
