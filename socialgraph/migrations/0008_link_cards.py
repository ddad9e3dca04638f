from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("site", "0007_push"),
    ]

    operations = [
        migrations.AddField(
            model_name="siteprofile",
            name="link_cards",
            field=models.BooleanField(
                default=True,
                help_text="The site fetches the first link in a post, and shows its title and picture.",
                verbose_name="link cards",
            ),
        ),
    ]
