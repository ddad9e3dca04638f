from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("feeds", "0008_kinds_from_the_site"),
    ]

    operations = [
        migrations.AlterField(
            model_name="marker",
            name="timeline",
            field=models.CharField(
                choices=[
                    ("home", "home"),
                    ("place", "last on screen in home"),
                    ("notifications", "notifications"),
                    ("cleared", "notifications cleared"),
                    ("digest", "notifications mailed"),
                    ("reminder", "notifications reminded of"),
                ],
                max_length=20,
                verbose_name="timeline",
            ),
        ),
    ]
