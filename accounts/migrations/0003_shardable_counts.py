from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_site_features")]

    operations = [
        migrations.AlterField(
            model_name="followerbucket",
            name="user",
            field=models.ForeignKey(
                settings.AUTH_USER_MODEL,
                models.CASCADE,
                db_constraint=False,
                db_index=False,
                verbose_name="account",
            ),
        ),
        migrations.AlterField(
            model_name="userstat",
            name="user",
            field=models.OneToOneField(
                settings.AUTH_USER_MODEL,
                models.CASCADE,
                db_constraint=False,
                related_name="stat",
                verbose_name="account",
            ),
        ),
    ]
