"""Django's commands for the example. docs/service-keys.md says how to run it."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tracker.settings"
    execute_from_command_line(sys.argv)
