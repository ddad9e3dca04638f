from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_replaced_addresses"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="profile_fields",
            field=models.JSONField(db_default=[], default=list, editable=False),
        ),
    ]
