from django.contrib.auth.decorators import login_required
from django.urls import path

from core.web.pages import plain_page
from socialgraph.portability.export.views import download
from socialgraph.portability.people import views as imports

urlpatterns = [
    path("settings/export", login_required(plain_page("portability/export.html")), name="export"),
    path("settings/export/<str:name>", download, name="download"),
    path("settings/import", imports.upload, name="imports"),
    path("settings/import/<id:import_id>", imports.detail, name="import"),
    path("settings/import/<id:import_id>/start", imports.start, name="start_import"),
    path("settings/import/<id:import_id>/discard", imports.discard, name="discard_import"),
    path("settings/import/<id:import_id>/skipped.csv", imports.skipped, name="skipped_rows"),
]
